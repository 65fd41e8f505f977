// What `selftest` and `bench` do for modular powers.
#include <fmt/format.h>

#include "cyclotome/device/description.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "workloads/modexp/cases.hpp"
#include "workloads/modexp/job.hpp"

namespace cyclotome::workloads::modexp_job {
namespace {

using modexp::Operands;

Operands random_cases(u64 count, u64 bits, u64 exponent_bits, bool is_base_two) {
  Operands operands;
  open_cases({"", {}, count, bits, exponent_bits, 1})->read(0, count, operands);
  if (is_base_two) operands[modexp::kBase] = {{2}, 1};
  return operands;
}

mpz_class gmp_power(Operands const& operands, u64 row) {
  auto const& [bases, exponents, moduli] = operands;
  return field::power_modulo(field::from_limbs(bases[row]), field::from_limbs(exponents[row]),
                             field::from_limbs(moduli[row]));
}

/// Among the moduli are one of all ones, and one that is even.
bool agrees_with_gmp(u64 bits) {
  constexpr u64 kCount = 24;
  for (bool const is_base_two : {false, true}) {
    Operands operands = random_cases(kCount, bits, 100, is_base_two);
    modexp::HostNumbers& moduli = operands[modexp::kModulus];
    std::fill_n(moduli.words.begin(), moduli.limbs, ~u64{0});
    moduli.words[moduli.limbs] ^= 1;
    modexp::HostNumbers results = moduli;
    modexp::Exponentiator({}, false).run(operands, results.words);
    for (u64 row = 0; row < kCount; ++row) {
      if (field::from_limbs(results[row]) != gmp_power(operands, row)) return false;
    }
  }
  return true;
}

Benchmark timing(std::string const& name, u64 bits, u64 exponent_bits, u64 count) {
  return {
      "modexp_" + name, fmt::format("m={} e={} rows={}", bits, exponent_bits, count), "powers",
      [=]() -> Benchmark::Run {
        Operands const operands = random_cases(count, bits, exponent_bits, name.ends_with("two"));
        if (name == "gmp") {
          return [=](u64 times) {
            for (u64 i = 0; i < times; ++i) gmp_power(operands, i % count);
            return static_cast<double>(times);
          };
        }
        auto const reduction =
            name.starts_with("plain") ? modexp::Reduction::plain : modexp::Reduction::montgomery;
        auto const engine = std::make_shared<modexp::Exponentiator>(modexp::Options{{}, reduction});
        return [engine, count, run = engine->workout(operands, count)](u64 times) {
          run(times);
          return static_cast<double>(times * count);
        };
      }};
}

}  // namespace

std::vector<SelfTest> self_tests() {
  std::vector<SelfTest> tests;
  for (u64 const bits : {64, 128, 256, 512, 1024, 2048, 4096})
    tests.push_back({fmt::format("modexp_{}", bits), [=] { return agrees_with_gmp(bits); }});
  return tests;
}

std::vector<Benchmark> benchmarks(BenchmarkOptions const& options) {
  // Whole teams; on an H100, eight for each place that it has for one.
  u64 const row_bits = (device::describe().is_gpu ? 8 * 264 : 1) * u64{256} * 512;
  // 138 million has 28 bits.
  std::vector all{timing("two", 64, 28, 1024), timing("two", 64, 28, row_bits / 16),
                  timing("plain_two", 64, 28, row_bits / 16)};
  for (int const bits :
       BenchmarkOptions::chosen(options.bits, {64, 128, 256, 512, 1024, 2048, 4096})) {
    all.push_back(timing("window", bits, bits, row_bits / bits));
    if (bits <= 1024) all.push_back(timing("plain", bits, bits, row_bits / bits));
    all.push_back(timing("gmp", bits, bits, 64));
  }
  all.push_back(timing("two", 2048, 2048, row_bits / 2048));
  return all;
}

}  // namespace cyclotome::workloads::modexp_job
