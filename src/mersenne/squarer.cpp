#include <stdexcept>
#include <string>

#include "mersenne/transform_squarers.hpp"

namespace cyclotome::mersenne {

std::unique_ptr<Marcher> make_marcher(device::Space const& space, u32 exponent,
                                      Shape const& shape) {
  if (exponent < shape.min_exponent() || exponent > shape.max_exponent() + 2 * shape.words()) {
    throw std::invalid_argument(std::to_string(shape.words()) + " words cannot hold exponent " +
                                std::to_string(exponent));
  }
  return shape.transform == Transform::fp64 ? make_fp64_squarer(space, exponent, shape)
                                            : make_ntt_squarer(space, exponent, shape);
}

std::optional<Shape> shape_or_direct(u32 exponent, Transform transform, int longer_than) {
  if (transform == Transform::direct) return std::nullopt;
  std::optional<Shape> const shape = shape_for(exponent, transform, longer_than);
  if (shape || exponent < shapes(transform).front().max_exponent()) return shape;
  throw std::runtime_error("no " + std::string(name_of(transform)) +
                           " transform is long enough for exponent " + std::to_string(exponent));
}

std::unique_ptr<Squarer> make_transform_squarer_on(device::Space const& space, u32 exponent,
                                                   Shape const& shape) {
  return make_marcher(space, exponent, shape);
}

std::unique_ptr<Squarer> make_squarer_on(device::Space const& space, u32 exponent,
                                         Transform transform, int longer_than) {
  std::optional<Shape> const shape = shape_or_direct(exponent, transform, longer_than);
  return shape ? make_marcher(space, exponent, *shape) : make_direct_squarer(exponent);
}

std::unique_ptr<Squarer> make_transform_squarer(u32 exponent, Shape const& shape) {
  return make_transform_squarer_on({}, exponent, shape);
}

std::unique_ptr<Squarer> make_squarer(u32 exponent, Transform transform, int longer_than) {
  return make_squarer_on({}, exponent, transform, longer_than);
}

double operand_bytes(u32 exponent, Transform transform) {
  std::optional<Shape> const shape =
      transform == Transform::direct ? std::nullopt : shape_for(exponent, transform);
  return shape ? (transform == Transform::ntt ? 12.0 : 8.0) * shape->words() : exponent / 8.0 + 64;
}

}  // namespace cyclotome::mersenne
