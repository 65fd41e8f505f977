#include <fmt/format.h>

#include "cyclotome/device/description.hpp"
#include "cyclotome/mersenne/squarer.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "workloads/mersenne/job.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::Transform;

Benchmark::Run squaring(u32 exponent, Transform transform) {
  std::shared_ptr<mersenne::Squarer> const squarer = make_squarer(exponent, transform);
  gmp_randclass random(gmp_randinit_default);
  squarer->load(0, random.get_z_bits(exponent));
  return [squarer](u64 count) {
    for (u64 i = 0; i < count; ++i) squarer->square(0);
    if (!squarer->within_margin())
      throw std::runtime_error("a benchmark's transform ran out of margin");
    return static_cast<double>(count);
  };
}

/// The same k again and again, from the start of the level that ends at `bits`.
Benchmark::Run factoring(u32 exponent, int bits) {
  device::Description const device = device::describe();
  auto const factorer = std::make_shared<mersenne::TrialFactorer>(device.fast_fp64);
  mersenne::FactorWindow window = mersenne::FactorWindow::of_bits(exponent, bits - 1, bits);
  window.last_k = std::min(window.last_k, window.first_k + (u128{1} << (device.is_gpu ? 37 : 26)));
  return [factorer, window](u64 count) {
    factorer->divisors(std::vector(count, window));
    return static_cast<double>(count * window.size());
  };
}

}  // namespace

std::vector<Benchmark> benchmarks(BenchmarkOptions const& options) {
  auto const chosen_or = [&](std::vector<u32> const& usual) {
    return options.exponents.empty() ? usual : options.exponents;
  };
  std::vector<Benchmark> all;
  for (u32 const exponent : chosen_or({1001467, 24036583, 136279841})) {
    if (exponent > mersenne::kMaxTestExponent) continue;
    for (Transform const transform : {Transform::fp64, Transform::ntt, Transform::direct}) {
      if (transform != Transform::direct && !shape_for(exponent, transform)) continue;
      all.push_back({fmt::format("square_{}", name_of(transform)), fmt::format("p={}", exponent),
                     "squarings", [=] { return squaring(exponent, transform); }});
    }
  }
  for (u32 const exponent : chosen_or({140000041})) {
    for (int const bits : {50, 55, 64, 77, 81, 96}) {
      if (exponent <= static_cast<u32>(bits)) continue;
      all.push_back({"trial_factor", fmt::format("p={} bits={}", exponent, bits), "candidates",
                     [=] { return factoring(exponent, bits); }});
    }
  }
  return all;
}

}  // namespace cyclotome::workloads::mersenne_job
