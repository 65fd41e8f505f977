#include "mersenne/ntt_ring.hpp"
#include "mersenne/transform_squarer.hpp"

namespace cyclotome::mersenne {

std::unique_ptr<Marcher> make_ntt_squarer(device::Space const& space, u32 exponent,
                                          Shape const& shape) {
  return std::make_unique<TransformSquarer<NttRing, field::M61, field::M31>>(space, exponent,
                                                                             shape);
}

}  // namespace cyclotome::mersenne
