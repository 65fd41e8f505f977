#include "cyclotome/mersenne/squarer.hpp"

#include <stdexcept>
#include <string>

#include "mersenne/transform_squarers.hpp"

namespace cyclotome::mersenne {

mpz_class mersenne_number(u32 exponent) { return (mpz_class(1) << exponent) - 1; }

std::unique_ptr<Squarer> make_transform_squarer(u32 exponent, Shape const& shape) {
  if (exponent < shape.min_exponent() || exponent > shape.max_exponent() + 2 * shape.words()) {
    throw std::invalid_argument(std::to_string(shape.words()) + " words cannot hold exponent " +
                                std::to_string(exponent));
  }
  return shape.transform == Transform::fp64 ? make_fp64_squarer(exponent, shape)
                                            : make_ntt_squarer(exponent, shape);
}

std::unique_ptr<Squarer> make_squarer(u32 exponent, Transform transform, int longer_than) {
  if (transform == Transform::direct) return make_direct_squarer(exponent);
  if (auto const shape = shape_for(exponent, transform, longer_than)) {
    return make_transform_squarer(exponent, *shape);
  }
  if (exponent < shapes(transform).front().max_exponent()) return make_direct_squarer(exponent);
  throw std::runtime_error("no " + std::string(name_of(transform)) +
                           " transform is long enough for exponent " + std::to_string(exponent));
}

}  // namespace cyclotome::mersenne
