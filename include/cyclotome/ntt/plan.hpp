// Batched number-theoretic transforms, in place, on the caller's views and execution space.
#pragma once

#include <memory>

#include "cyclotome/curve/g1.hpp"
#include "cyclotome/device/memory.hpp"
#include "cyclotome/ntt/direction.hpp"
#include "cyclotome/ntt/domain.hpp"

namespace cyclotome::ntt {

namespace detail {
template <class Element>
class Engine;
}  // namespace detail

/// Elements are u32, u64 or u128, in ordinary form and below the modulus; or curve::Fr; or
/// curve::G1. An array holds any number of rows, end to end.
///
/// Calls queue their work on the plan's execution space. A plan makes each table when it first
/// needs it; its copies share them, and the last to go frees them. Use it from one thread at a
/// time. Misuse throws std::invalid_argument.
template <class Element>
class Plan {
 public:
  using Rows = device::Array<Element>;

  Plan(device::Space const& space, Domain const& domain, Backend backend = Backend::staged);

  /// From coefficients to the values at the domain's points.
  void forward(Rows const& rows, Order order = Order::natural) const;
  void inverse(Rows const& rows, Order order = Order::natural) const;
  /// Gives the length times the inverse, which saves a product for each element.
  void unscaled_inverse(Rows const& rows, Order order = Order::natural) const;

  // Points have no product.

  /// The inverse of the pointwise product, in no more trips to memory than `inverse`.
  void inverse_of_product(Rows const& rows, Rows const& other, Order order) const;
  /// Multiplies each row by its row of `other`, modulo X^length - shift^length. Leaves in `other`
  /// its values, in `fastest_order`.
  void convolve(Rows const& rows, Rows const& other) const;
  void square(Rows const& rows) const;

  /// Bit-reversed where the length has such an order, since that needs no second array.
  [[nodiscard]] Order fastest_order() const;

  /// The stored twiddles of a staged transform of numbers in natural order, in Montgomery form. The
  /// two directions' lie in the same places. They are the plan's own, to be read only.
  [[nodiscard]] Rows twiddles(Direction direction) const;

 private:
  std::shared_ptr<detail::Engine<Element>> engine_;
};

/// Swaps entries i and reverse(i) of each row, whose length is a power of two.
template <class Element>
void bit_reverse(device::Space const& space, device::Array<Element> const& rows, u64 length,
                 Backend backend = Backend::staged);

}  // namespace cyclotome::ntt
