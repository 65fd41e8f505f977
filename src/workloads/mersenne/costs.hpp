// Rough times in seconds, which size units, weigh the progress bar and set automatic depths.
#pragma once

#include <map>

#include "cyclotome/device/description.hpp"
#include "cyclotome/mersenne/pm1.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "workloads/mersenne/settings.hpp"

namespace cyclotome::workloads::mersenne_job {

mersenne::Transform faster_transform(device::Description const& device);

/// The first five bits of the exponent. Those that share them are planned alike.
u32 band_of(u32 exponent);

/// The most exponents like this one that a rank squares in one convoy.
int company_of(u32 exponent, bool is_gpu, std::optional<int> at_once);

class Costs {
 public:
  /// What the settings leave open suits the device.
  Costs(device::Description const& device, Settings const& settings);

  [[nodiscard]] int company(u32 exponent) const { return company_of(exponent, is_gpu_, at_once_); }
  [[nodiscard]] mersenne::Transform transform() const { return transform_; }
  [[nodiscard]] double pm1_bytes() const { return pm1_bytes_; }

  [[nodiscard]] double of(mersenne::FactorWindow const& window) const;
  [[nodiscard]] double of_squarings(u32 exponent, double count) const;
  /// In squarings, without the last gcd.
  [[nodiscard]] double pm1_squarings(u32 exponent, mersenne::Bounds const& bounds) const;
  [[nodiscard]] static double of_gcd(u32 exponent);

 private:
  bool is_gpu_;
  bool fast_fp64_;
  mersenne::Transform transform_;
  double pm1_bytes_;
  std::optional<int> at_once_;
  mutable std::map<std::tuple<u32, u64, u64>, double> pm1_squarings_;
};

}  // namespace cyclotome::workloads::mersenne_job
