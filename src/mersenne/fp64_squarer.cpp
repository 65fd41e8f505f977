#include "mersenne/fp64_ring.hpp"
#include "mersenne/transform_squarer.hpp"

namespace cyclotome::mersenne {

std::unique_ptr<Marcher> make_fp64_squarer(device::Space const& space, u32 exponent,
                                           Shape const& shape) {
  return std::make_unique<TransformSquarer<Fp64Ring, double>>(space, exponent, shape);
}

}  // namespace cyclotome::mersenne
