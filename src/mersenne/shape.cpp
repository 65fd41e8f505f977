#include "cyclotome/mersenne/shape.hpp"

#include <cmath>
#include <stdexcept>

#include "mersenne/radices.hpp"

namespace cyclotome::mersenne {
namespace {

template <int... Radix>
std::vector<int> listed(std::integer_sequence<int, Radix...> /*radices*/) {
  return {Radix...};
}

}  // namespace

std::string_view name_of(Transform transform) {
  return transform == Transform::fp64 ? "fp64" : transform == Transform::ntt ? "ntt" : "direct";
}

// Both bounds put the standard deviation of the worst words' margin near 0.052, which leaves 8.5
// of them to kMarginLimit. With b bits a word, an NTT coefficient's is 0.18 * 4^b * sqrt(2 *
// words), against a modulus of 2^92. The FP64 bound is fitted to measured roundoff.
u32 Shape::max_exponent() const {
  double const log_words = std::log2(words());
  double const bits =
      transform == Transform::ntt ? 44.86 - 0.25 * log_words : 24.50 - 0.275 * log_words;
  return static_cast<u32>(bits * words());
}

std::vector<Shape> shapes(Transform transform) {
  if (transform == Transform::direct) throw std::invalid_argument("direct squaring has no lengths");
  std::vector<Shape> all;
  for (int scale = 0;; ++scale) {
    for (int const radix :
         transform == Transform::fp64 ? listed(Fp64Radices{}) : listed(NttRadices{})) {
      bool const is_spare = !all.empty() && all.back().max_exponent() >= kMaxTestExponent;
      all.push_back({transform, radix, scale});
      if (is_spare) return all;
    }
  }
}

std::optional<Shape> shape_for(u32 exponent, Transform transform, int longer_than) {
  for (Shape const& shape : shapes(transform)) {
    if (shape.words() > longer_than && shape.min_exponent() <= exponent &&
        exponent <= shape.max_exponent()) {
      return shape;
    }
  }
  return std::nullopt;
}

}  // namespace cyclotome::mersenne
