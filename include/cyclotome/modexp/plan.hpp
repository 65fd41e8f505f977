// Batched modular powers on the caller's views and execution space.
#pragma once

#include "cyclotome/device/memory.hpp"
#include "cyclotome/field/integers.hpp"
#include "cyclotome/modexp/options.hpp"

namespace cyclotome::modexp {

/// [rows][limbs], little-endian. An input of one row stands for every row.
using Numbers = Kokkos::View<u64**, Kokkos::LayoutRight, device::Memory>;

/// Keeps the working memory of wide moduli from call to call. Calls queue their work on the plan's
/// execution space, and throw std::invalid_argument for views that do not fit each other.
class Plan {
 public:
  explicit Plan(device::Space const& space, Options const& options = {})
      : space_(space), options_(options) {}
  Plan(Plan const&) = delete;
  Plan& operator=(Plan const&) = delete;
  /// Queued kernels may still use the working memory.
  ~Plan() { space_.fence(); }

  void set_options(Options const& options) { options_ = options; }

  /// `results` has the moduli's limbs, and overlaps no input. 0^0 is 1; a modulus of 0 gives 0.
  void powers(Numbers const& bases, Numbers const& exponents, Numbers const& moduli,
              Numbers const& results);
  /// Doubles where `powers` would multiply, and needs no table.
  void powers_of_two(Numbers const& exponents, Numbers const& moduli, Numbers const& results);

 private:
  void run(Numbers const* bases, Numbers const& exponents, Numbers const& moduli,
           Numbers const& results);

  device::Space space_;
  Options options_;
  device::Array<u64> base_forms_;
  device::Array<double> tables_;
};

}  // namespace cyclotome::modexp
