// Each ring's kernels are compiled once, in a file of their own.
#pragma once

#include <span>

#include "cyclotome/mersenne/squarer_on_space.hpp"

namespace cyclotome::mersenne {

/// A squarer that can put off its passes, to share their launches with others.
class Marcher : public Squarer {
 public:
  /// From now on passes wait for `march`. Whatever else touches a residue or the margin then needs
  /// the backlog to be settled and empty. Not for a shape with a middle step.
  virtual void defer() = 0;
  /// In steps, each a column pass and any row pass that follows it.
  [[nodiscard]] virtual std::size_t backlog() const = 0;
  /// Queues up to so many steps of each backlog. All must have this one's shape and space.
  virtual void march(std::span<Marcher* const> alike, std::size_t steps) = 0;
};

/// As `shape_for`, but gives nothing only where squaring is direct, and otherwise throws.
std::optional<Shape> shape_or_direct(u32 exponent, Transform transform, int longer_than);

std::unique_ptr<Marcher> make_marcher(device::Space const& space, u32 exponent, Shape const& shape);
std::unique_ptr<Marcher> make_fp64_squarer(device::Space const& space, u32 exponent,
                                           Shape const& shape);
std::unique_ptr<Marcher> make_ntt_squarer(device::Space const& space, u32 exponent,
                                          Shape const& shape);

}  // namespace cyclotome::mersenne
