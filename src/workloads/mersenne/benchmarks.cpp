#include <fmt/format.h>

#include <cmath>
#include <primesieve.hpp>

#include "cyclotome/device/description.hpp"
#include "cyclotome/mersenne/convoy.hpp"
#include "cyclotome/mersenne/pm1.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/proof.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "workloads/mersenne/costs.hpp"
#include "workloads/mersenne/job.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::Transform;

mpz_class random_residue(u32 exponent, u64 seed) {
  gmp_randclass random(gmp_randinit_default);
  random.seed(seed);
  return random.get_z_bits(exponent);
}

/// Times an operation on registers 0 and 1.
Benchmark::Run operation(u32 exponent, Transform transform, void (*operate)(mersenne::Squarer&)) {
  std::shared_ptr<mersenne::Squarer> const squarer = make_squarer(exponent, transform);
  squarer->load(0, random_residue(exponent, 0));
  squarer->load(1, random_residue(exponent, 1));
  return [squarer, operate](u64 count) {
    for (u64 i = 0; i < count; ++i) operate(*squarer);
    if (!squarer->within_margin())
      throw std::runtime_error("a benchmark's transform ran out of margin");
    return static_cast<double>(count);
  };
}

void add_products(u32 exponent, Transform transform, std::vector<Benchmark>& all) {
  auto const add = [&](char const* name, char const* measure, void (*operate)(mersenne::Squarer&)) {
    all.push_back({fmt::format("{}_{}", name, name_of(transform)), fmt::format("p={}", exponent),
                   measure, [=] { return operation(exponent, transform, operate); }});
  };
  add("square", "squarings", [](mersenne::Squarer& squarer) { squarer.square(0); });
  if (transform == Transform::direct) return;
  add("multiply", "products", [](mersenne::Squarer& squarer) { squarer.multiply(0, 1); });
}

/// Times a whole computation, with the making of its squarer.
Benchmark::Run computation(double amount, std::function<void(Transform)> const& compute) {
  return [=, transform = faster_transform(device::describe())](u64 count) {
    for (u64 i = 0; i < count; ++i) compute(transform);
    return amount * static_cast<double>(count);
  };
}

/// Whole runs of a PRP test's first iterations, with their squarers' making and their checks.
Benchmark convoy(u32 exponent) {
  bool const is_gpu = device::describe().is_gpu;
  int const members = std::max(company_of(exponent, is_gpu, {}), 4);
  u64 const iterations = std::min(is_gpu ? 70'000U : 200U, exponent - 1);
  return {"square_convoy", fmt::format("p={} at_once={}", exponent, members), "squarings", [=] {
            return computation(static_cast<double>(members * iterations), [=](Transform transform) {
              mersenne::run_in_convoy(members, [=](std::size_t /*i*/, auto const& new_squarer) {
                mersenne::Context context;
                context.new_squarer = new_squarer;
                test_primality({exponent, mersenne::Method::prp, transform, iterations}, context);
              });
            });
          }};
}

/// Sizes that take seconds: a CPU cannot wait for the bounds and powers of real work.
u64 products_for(u32 exponent) {
  return std::max<u64>(300,
                       (device::describe().is_gpu ? 3e12 : 2e9) / std::max(exponent, 400'000U));
}

Benchmark first_stage(u32 exponent) {
  u64 const b1 = products_for(exponent);
  return {"pm1_stage1", fmt::format("p={} b1={}", exponent, b1), "squarings", [=] {
            return computation(mersenne::pm1_cost({b1, b1}, 0), [=](Transform transform) {
              mersenne::pm1_stages({exponent, transform, {b1, b1}, 0});
            });
          }};
}

/// With its table, and from a first stage that is taken as done.
Benchmark second_stage(u32 exponent) {
  constexpr u64 kB1 = 1'000'000;
  mersenne::Bounds const bounds{kB1, kB1 + 15 * products_for(exponent)};
  return {"pm1_stage2", fmt::format("p={} b2={}", exponent, bounds.b2), "primes", [=] {
            mersenne::Context context;
            context.resume = {{{"first_found_nothing", 1}},
                              {{"first", mersenne::as_residue(random_residue(exponent, 0))}}};
            return computation(static_cast<double>(primesieve::count_primes(bounds.b1, bounds.b2)),
                               [=, bytes = device::describe().table_bytes](Transform transform) {
                                 pm1_stages({exponent, transform, bounds, bytes}, context);
                               });
          }};
}

Benchmark proof_building(u32 exponent) {
  int const power = mersenne::possible_proof_power(
      exponent, std::min(mersenne::default_proof_power(exponent),
                         mersenne::bit_length(products_for(exponent) / 100)));
  return {"proof_build", fmt::format("p={} power={}", exponent, power), "residues", [=] {
            auto const source = [residue = random_residue(exponent, 0)](u64 iteration) {
              return std::optional<mpz_class>(residue ^ iteration);
            };
            return computation(std::ldexp(1, power), [=](Transform transform) {
              build_proof(exponent, power, transform, source);
            });
          }};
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
    return BenchmarkOptions::chosen(options.exponents, usual);
  };
  std::vector<Benchmark> all;
  for (u32 const exponent : chosen_or({1001467, 24036583, 136279841})) {
    if (exponent > mersenne::kMaxTestExponent) continue;
    for (Transform const transform : {Transform::fp64, Transform::ntt, Transform::direct}) {
      if (transform != Transform::direct && !shape_for(exponent, transform)) continue;
      add_products(exponent, transform, all);
    }
  }
  for (u32 const exponent : chosen_or({1001467})) {
    if (company_of(exponent, true, {}) > 1) all.push_back(convoy(exponent));
  }
  for (u32 const exponent : chosen_or({device::describe().is_gpu ? 136279841U : 1001467U})) {
    if (exponent < 3 || exponent > mersenne::kMaxTestExponent) continue;
    all.insert(all.end(),
               {first_stage(exponent), second_stage(exponent), proof_building(exponent)});
  }
  for (u32 const exponent : chosen_or({140000041})) {
    for (int const bits : BenchmarkOptions::chosen(options.bits, {50, 55, 64, 77, 81, 96})) {
      if (bits > mersenne::kMaxFactorBits ||
          mersenne::FactorWindow::of_bits(exponent, bits - 1, bits).empty())
        continue;
      all.push_back({"trial_factor", fmt::format("p={} bits={}", exponent, bits), "candidates",
                     [=] { return factoring(exponent, bits); }});
    }
  }
  return all;
}

}  // namespace cyclotome::workloads::mersenne_job
