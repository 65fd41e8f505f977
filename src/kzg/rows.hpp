// Small kernels on matrices of scalars and of points, stored row after row.
#pragma once

#include "cyclotome/curve/batch.hpp"
#include "cyclotome/kzg/types.hpp"

namespace cyclotome::kzg {

using curve::Affine;
using curve::Fr;
using curve::G1;
using device::Array;
using device::Space;

template <class T>
Array<T> on_device(Space const& space, std::vector<T> const& values) {
  return device::copy_of("cyclotome::kzg::values", space, values);
}

/// The roots of unity of this order in Fr.
inline ntt::Domain roots_of_unity(u64 order, u64 generator = kEip7594Shape.generator) {
  return ntt::Domain::cyclic(ntt::bls12_381_r(), order, generator);
}

/// first * ratio^j, for j < count.
std::vector<Fr> powers(Fr const& ratio, std::size_t count, Fr const& first = Fr::one());

/// Weights that faulty hardware or a forged setup cannot foresee.
std::vector<u64> random_weights(std::size_t count);

/// Throws std::invalid_argument for a scalar that is not below r.
Array<Fr> decode(Space const& space, std::span<Scalar const> scalars);
/// Throws std::invalid_argument for a point that is not in G1, naming it as `what` and its number.
Array<Affine> decode(Space const& space, std::vector<Point> const& points, std::string const& what);
std::vector<Scalar> encode(Space const& space, Array<Fr> const& scalars);
std::vector<Point> encode(Space const& space, Array<Affine> const& points);

/// Multiplies each row by the factors, one for each column.
void scale_columns(Space const& space, Array<Fr> const& rows, Array<Fr> const& factors);

/// Copies `count` columns of each row, from `first` on, to those from `to_first` on.
void copy_columns(Space const& space, Array<Fr> const& from, i64 from_width, i64 first,
                  Array<Fr> const& to, i64 to_width, i64 to_first, i64 count);

/// The sum of the rows, each times its weight.
Array<Fr> combine(Space const& space, Array<Fr> const& rows, std::vector<u64> const& weights);
Array<Fr> combine(Space const& space, Array<Fr> const& rows, std::vector<Fr> const& weights);
Array<Affine> combine(Space const& space, Array<Affine> const& rows,
                      std::vector<u64> const& weights);

/// The sum of scalars[i] * points[i], over the scalars.
G1 sum_of_multiples(Space const& space, Array<Affine> const& points,
                    std::vector<Fr> const& scalars);

/// The width is a power of two.
Array<Affine> sum_rows(Space const& space, Array<G1> const& rows, int width);

struct Division {
  Array<Fr> quotients;   ///< as wide as the dividends, with zeros at the top
  Array<Fr> remainders;  ///< `degree` wide
};

/// Divides each row, as coefficients, by X^degree less that row's constant.
Division divide(Space const& space, Array<Fr> const& rows, int degree,
                std::vector<Fr> const& constants);

}  // namespace cyclotome::kzg
