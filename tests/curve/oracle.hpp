// BLS12-381 by the schoolbook and GMP alone, and the way between that and the library's types.
#pragma once

#include <optional>

#include "cyclotome/curve/batch.hpp"
#include "cyclotome/field/gmp.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "test.hpp"

namespace cyclotome::test {

using curve::Affine;
using curve::Fp;
using curve::Fr;
using curve::G1;

inline mpz_class const kP(std::string(curve::CoordinatePrime::kHex), 16);
inline mpz_class const kR(std::string(curve::ScalarPrime::kHex), 16);

template <class Field>
Field element(mpz_class const& value) {
  mpz_class const modulus = field::to_mpz(Field::modulus());
  return Field::of(field::to_limbs<typename Field::Value>((value % modulus + modulus) % modulus));
}

template <class Field>
mpz_class number(Field const& value) {
  return field::to_mpz(value.plain());
}

using PlainPoint = std::optional<std::pair<mpz_class, mpz_class>>;

inline PlainPoint chord_and_tangent(PlainPoint const& a, PlainPoint const& b) {
  if (!a || !b) return a ? a : b;
  auto const& [x1, y1] = *a;
  auto const& [x2, y2] = *b;
  if ((x1 - x2) % kP == 0 && (y1 + y2) % kP == 0) return std::nullopt;
  mpz_class const slope = (x1 - x2) % kP == 0
                              ? mpz_class(3 * x1 * x1 * field::power_modulo(2 * y1, -1, kP))
                              : mpz_class((y2 - y1) * field::power_modulo(x2 - x1, -1, kP));
  mpz_class const x = (slope * slope - x1 - x2) % kP;
  return std::pair<mpz_class, mpz_class>{x, (slope * (x1 - x) - y1) % kP};
}

inline Affine multiple(mpz_class const& k, Affine const& point = Affine::generator()) {
  PlainPoint const base = std::pair{number(point.x), number(point.y)};
  PlainPoint sum;
  for (int bit = 255; bit >= 0; --bit) {
    sum = chord_and_tangent(sum, sum);
    if (mpz_tstbit(k.get_mpz_t(), bit) != 0) sum = chord_and_tangent(sum, base);
  }
  return sum ? Affine{element<Fp>(sum->first), element<Fp>(sum->second)} : Affine{};
}

template <std::size_t Size>
std::string hex(std::array<std::uint8_t, Size> const& bytes) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), Size, 1, 1, 0, 0, bytes.data());
  std::string const digits = value.get_str(16);
  return std::string(2 * Size - digits.size(), '0') + digits;
}

inline curve::PointBytes point_bytes(std::string const& digits) {
  curve::PointBytes bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = std::stoi(digits.substr(2 * i, 2), nullptr, 16);
  return bytes;
}

template <class T>
device::Array<T> on_device(std::vector<T> const& values) {
  device::poison = true;
  return device::copy_of("test", {}, values);
}

/// Values in hex, as the published vectors have them.
using Lines = std::vector<std::string>;

inline Lines lines(device::Array<Fr> const& scalars) {
  Lines all;
  for (Fr const& scalar : device::download({}, scalars))
    all.push_back(hex(curve::to_bytes(scalar)));
  return all;
}
inline Lines lines(device::Array<G1> const& points) {
  Lines all;
  for (auto const& bytes : device::download({}, curve::compress({}, curve::normalized({}, points))))
    all.push_back(hex(bytes));
  return all;
}
inline Lines published(std::string const& name) {
  Lines all;
  for (auto const& row : vectors("fk20/" + name)) all.push_back(row.at(0));
  return all;
}

inline device::Array<Affine> affine_points(Lines const& encoded) {
  std::vector<curve::PointBytes> bytes(encoded.size());
  std::ranges::transform(encoded, bytes.begin(), point_bytes);
  return curve::decompress({}, on_device(bytes));
}

template <class Element>
device::Array<Element> parsed(Lines const& encoded) {
  std::vector<Element> values;
  if constexpr (std::is_same_v<Element, Fr>) {
    for (std::string const& line : encoded) values.push_back(element<Fr>(mpz_class(line, 16)));
  } else {
    for (Affine const& point : device::download({}, affine_points(encoded)))
      values.push_back(G1::of(point));
  }
  return on_device(values);
}

/// Each number as a scalar, or as that multiple of the generator.
template <class Element>
Lines lines_of(std::vector<mpz_class> const& numbers) {
  Lines all;
  for (mpz_class const& k : numbers) {
    all.push_back(std::is_same_v<Element, Fr> ? hex(curve::to_bytes(element<Fr>(k)))
                                              : hex(curve::compress(multiple(k % kR))));
  }
  return all;
}

/// The input with one value, of some importance, replaced by a valid other.
inline Lines corrupted(Lines input) {
  input.at(input.size() > 4000 ? input.size() - 2 : 1) =
      input[0].size() == 64 ? lines_of<Fr>({12345})[0] : lines_of<G1>({12345})[0];
  return input;
}

}  // namespace cyclotome::test
