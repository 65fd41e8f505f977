// Batched transforms over Fr of any power-of-two length. A G1 transform is the same with points
// for elements.
#pragma once

#include "cyclotome/curve/glv.hpp"
#include "cyclotome/device/memory.hpp"
#include "cyclotome/ntt/direction.hpp"

namespace cyclotome::ntt {

/// Transforms rows of Fr or G1 in place: out[j] is the sum of in[i] * root^(i * j). An array may
/// hold any number of rows. Work is queued on the plan's execution space.
template <class Element>
class Fft {
 public:
  using Rows = device::Array<Element>;

  /// Throws std::invalid_argument unless `length` is a power of two, and the root's order.
  Fft(device::Space const& space, int length, curve::Fr const& root);

  /// Natural order in and out.
  void forward(Rows const& rows) const;
  /// Natural order in and out, divided by the length.
  void inverse(Rows const& rows) const;

  // These two save the reordering, and never divide.
  void to_bit_reversed(Direction direction, Rows const& rows) const;
  void from_bit_reversed(Direction direction, Rows const& rows) const;

  void bit_reverse(Rows const& rows) const;

 private:
  using Twiddle =
      std::conditional_t<std::is_same_v<Element, curve::G1>, curve::Multiplier, curve::Fr>;

  [[nodiscard]] i64 count(Rows const& rows) const;
  template <bool TwiddleFirst>
  void stage(Direction direction, Rows const& rows, int half_log) const;

  device::Space space_;
  int log_length_;
  device::Array<Twiddle> twiddles_;  ///< root^k for k < length / 2, then root^-k
  Twiddle reciprocal_;
};

extern template class Fft<curve::Fr>;
extern template class Fft<curve::G1>;

}  // namespace cyclotome::ntt
