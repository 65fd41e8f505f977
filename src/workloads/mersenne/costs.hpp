// Rough times in seconds, which size units, weigh the progress bar and set automatic depths.
#pragma once

#include "cyclotome/device/description.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"

namespace cyclotome::workloads::mersenne_job {

class Costs {
 public:
  explicit Costs(device::Description const& device);

  [[nodiscard]] mersenne::Transform faster_transform() const;
  [[nodiscard]] double of(mersenne::FactorWindow const& window) const;
  [[nodiscard]] double of(mersenne::TestRequest const& test) const;

  /// The last level that costs less than it saves: level b holds a factor about once in b times.
  [[nodiscard]] int depth_that_pays(u32 exponent, mersenne::Transform transform) const;

 private:
  bool is_gpu_;
  bool fast_fp64_;
};

}  // namespace cyclotome::workloads::mersenne_job
