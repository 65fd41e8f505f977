#include "workloads/mersenne/costs.hpp"

#include <cmath>

#include "cyclotome/mersenne/convoy.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::Transform;

/// Seconds for each k, by the candidates' size.
struct FactoringBand {
  int to_bits;
  double with_fp64;
  double without;
};

/// What a kind of device takes, from `cyclotome bench`.
struct Speeds {
  FactoringBand bands[6];
  double fp64_seconds_per_bit;
  double ntt_seconds_per_bit;
};

constexpr Speeds kCpuCore{{{50, 0.6e-9, 2.2e-9},
                           {55, 2e-9, 2e-9},
                           {64, 1e-9, 2e-9},
                           {77, 1e-9, 7e-9},
                           {82, 2e-9, 7e-9},
                           {96, 7e-9, 7e-9}},
                          0.48e-9,
                          0.85e-9};
/// An H100. Where it uses FP64, the time without is that of the nearest band in integers. The band
/// to 82 bits is taken to cost what the one to 77 does, whose kernel it shares.
constexpr Speeds kGpu{{{50, 1.8e-12, 2.8e-12},
                       {55, 2.8e-12, 2.8e-12},
                       {64, 2.2e-12, 2.8e-12},
                       {77, 2.1e-12, 3e-12},
                       {82, 2.1e-12, 3.2e-12},
                       {96, 3.2e-12, 3.2e-12}},
                      1.1e-12,
                      4.2e-12};
constexpr double kGcdSeconds = 16;  // at p = 100 million
constexpr double kSlowFp64Penalty = 8;

/// Work for two rounds of an H100's teams, in less memory than its cache.
constexpr u32 kConvoyBits = 80'000'000;

mersenne::Shape const kShortest = shapes(Transform::fp64).front();
u32 const kShortestReach = kShortest.max_exponent();

}  // namespace

// A CPU without fused multiply-adds still does far better in FP64 than in two integer fields.
Transform faster_transform(device::Description const& device) {
  return device.is_gpu && !device.fast_fp64 ? Transform::ntt : Transform::fp64;
}

u32 band_of(u32 exponent) {
  int const rest = std::max(mersenne::bit_length(exponent) - 5, 0);
  return exponent >> rest << rest;
}

int company_of(u32 exponent, bool is_gpu, std::optional<int> at_once) {
  if (exponent < kShortest.min_exponent() || exponent > mersenne::kMaxConvoyExponent) return 1;
  return at_once.value_or(is_gpu ? kConvoyBits / std::max(exponent, kShortestReach) : 1);
}

Costs::Costs(device::Description const& device, Settings const& settings)
    : is_gpu_(device.is_gpu),
      fast_fp64_(device.fast_fp64),
      transform_(settings.transform.value_or(faster_transform(device))),
      pm1_bytes_(settings.pm1_bytes.value_or(device.table_bytes)),
      at_once_(settings.at_once) {}

double Costs::of(mersenne::FactorWindow const& window) const {
  double seconds = 0;
  int from_bits = 0;
  for (FactoringBand const& band : (is_gpu_ ? kGpu : kCpuCore).bands) {
    auto const size = static_cast<double>(
        window.within(std::exchange(from_bits, band.to_bits), band.to_bits).size());
    seconds += size * (fast_fp64_ ? band.with_fp64 : band.without);
  }
  return seconds;
}

double Costs::of_squarings(u32 exponent, double count) const {
  if (exponent < kShortest.min_exponent())
    return (count + 1) * (3e-8 + 3e-12 * std::pow(exponent, 1.5));
  Speeds const& speeds = is_gpu_ ? kGpu : kCpuCore;
  double seconds =
      std::max(exponent, kShortestReach) *
      (transform_ == Transform::ntt ? speeds.ntt_seconds_per_bit : speeds.fp64_seconds_per_bit);
  if (is_gpu_ && !fast_fp64_ && transform_ == Transform::fp64) seconds *= kSlowFp64Penalty;
  if (is_gpu_) seconds += 15e-6 / company(exponent);
  return (count + 1) * seconds;
}

double Costs::pm1_squarings(u32 exponent, mersenne::Bounds const& bounds) const {
  u32 const band = band_of(exponent);
  auto const [entry, is_new] = pm1_squarings_.try_emplace({band, bounds.b1, bounds.b2});
  if (is_new)
    entry->second = pm1_cost(bounds, pm1_bytes_ / company(band) / operand_bytes(band, transform_));
  return entry->second;
}

double Costs::of_gcd(u32 exponent) { return 1e-4 + kGcdSeconds * std::pow(exponent / 1e8, 1.25); }

}  // namespace cyclotome::workloads::mersenne_job
