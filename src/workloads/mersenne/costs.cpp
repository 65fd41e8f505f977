#include "workloads/mersenne/costs.hpp"

#include <cmath>

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::Transform;

/// Seconds for each k, by the candidates' size.
struct FactoringBand {
  int to_bits;
  double with_fp64;
  double without;
};

// A CPU core's figures are from `cyclotome bench`. A GPU's are scaled from them by the ratio of
// peak arithmetic rates for factoring, and of memory bandwidths for squaring.
constexpr FactoringBand kBands[] = {
    {50, 0.6e-9, 2.2e-9}, {55, 2e-9, 2e-9}, {64, 1e-9, 2e-9}, {77, 1e-9, 7e-9}, {96, 7e-9, 7e-9}};
constexpr double kFp64SecondsPerBit = 0.48e-9;
constexpr double kNttSecondsPerBit = 0.85e-9;
constexpr double kGpuSpeedUp = 450;
constexpr double kSlowFp64Penalty = 8;

}  // namespace

Costs::Costs(device::Description const& device)
    : is_gpu_(device.is_gpu), fast_fp64_(device.fast_fp64) {}

// A CPU without fused multiply-adds still does far better in FP64 than in two integer fields.
Transform Costs::faster_transform() const {
  return is_gpu_ && !fast_fp64_ ? Transform::ntt : Transform::fp64;
}

double Costs::of(mersenne::FactorWindow const& window) const {
  double seconds = 0;
  int from_bits = 0;
  for (FactoringBand const& band : kBands) {
    auto const size = static_cast<double>(
        window.within(std::exchange(from_bits, band.to_bits), band.to_bits).size());
    seconds += size * (fast_fp64_ ? band.with_fp64 : band.without);
  }
  return is_gpu_ ? seconds / kGpuSpeedUp : seconds;
}

double Costs::of(mersenne::TestRequest const& test) const {
  static mersenne::Shape const kShortest = shapes(Transform::fp64).front();
  double seconds = 3e-8 + 3e-12 * std::pow(test.exponent, 1.5);
  if (test.exponent >= kShortest.min_exponent()) {
    seconds = std::max(test.exponent, kShortest.max_exponent()) *
              (test.transform == Transform::ntt ? kNttSecondsPerBit : kFp64SecondsPerBit);
    if (is_gpu_ && !fast_fp64_ && test.transform == Transform::fp64) seconds *= kSlowFp64Penalty;
    if (is_gpu_) seconds = 15e-6 + seconds / kGpuSpeedUp;
  }
  return seconds * static_cast<double>(test.iterations() + 1);
}

int Costs::depth_that_pays(u32 exponent, Transform transform) const {
  double const test = of(mersenne::TestRequest{exponent, mersenne::Method::prp, transform, {}});
  // Past this bound even the cheapest k cost more than the test, and a composite number has a
  // factor no larger than its square root.
  double const bound = std::log2(4.0 * exponent * test / of(mersenne::FactorWindow{3, 1, 1}));
  auto bits = static_cast<int>(
      std::min<double>({mersenne::kMaxFactorBits, std::ceil(exponent / 2.0), bound}));
  while (bits > 1 && of(mersenne::FactorWindow::of_bits(exponent, bits - 1, bits)) > test / bits)
    --bits;
  return bits;
}

}  // namespace cyclotome::workloads::mersenne_job
