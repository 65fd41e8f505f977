// Operations on whole arrays of points, queued on the device.
#pragma once

#include <stdexcept>
#include <string>

#include "cyclotome/curve/encoding.hpp"
#include "cyclotome/device/memory.hpp"

namespace cyclotome::curve {

using device::Array;

/// Fills `affine`, which is as long as `points`, sharing each inversion among 64 of them.
void normalize(device::Space const& space, Array<G1> const& points, Array<Affine> const& affine);

Array<Affine> normalized(device::Space const& space, Array<G1> const& points);
Array<G1> to_jacobian(device::Space const& space, Array<Affine> const& points);

Array<PointBytes> compress(device::Space const& space, Array<Affine> const& affine);

struct BadPoint : std::invalid_argument {
  BadPoint(std::size_t place, char const* problem)
      : std::invalid_argument("point " + std::to_string(place) + " " + problem),
        index(place),
        cause(problem) {}

  std::size_t index;
  char const* cause;
};

/// Throws BadPoint for the first that is not an encoding of one in G1.
Array<Affine> decompress(device::Space const& space, Array<PointBytes> const& encoded);

/// scalars[i] times the generator.
Array<Affine> generator_multiples(device::Space const& space, Array<Fr> const& scalars);

}  // namespace cyclotome::curve
