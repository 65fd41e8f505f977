// Where a transform evaluates: a prime, a length and a root of unity. None of this needs Kokkos.
#pragma once

#include <gmpxx.h>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::ntt {

inline constexpr u64 kMaxLength = u64{1} << 28;
/// A prime factor p of the length costs p products a value.
inline constexpr u64 kMaxLengthFactor = 1024;

inline constexpr u64 kGoldilocks = 0xffffffff00000001;
inline constexpr u32 kBabyBear = 0x78000001;
/// The order of BLS12-381's G1.
mpz_class bls12_381_r();

/// Of a polynomial's values. Its coefficients are always in natural order.
enum class Order { natural, bit_reversed };

/// `reference` takes a trip to memory for each factor of the length, and is there to judge
/// `staged`. It also serves lengths that are not powers of two.
enum class Backend { staged, reference };

/// Throws std::invalid_argument unless this is an odd prime below 2^128, or BLS12-381's r.
void require_field(mpz_class const& modulus);

/// The least g that is no q-th power, for each prime q below 2^16 that divides modulus - 1. That is
/// the least primitive root, but for a chance in a million, and serves every length.
mpz_class find_generator(mpz_class const& modulus);

/// The points shift * root^j, for j < length. They are the roots of X^length - shift^length.
class Domain {
 public:
  /// The root is generator^((modulus - 1) / length). All three throw std::invalid_argument with
  /// the cause, if there is no such domain.
  static Domain cyclic(mpz_class const& modulus, u64 length, mpz_class const& generator);
  /// The roots of X^length + 1: the odd powers of generator^((modulus - 1) / (2 * length)).
  static Domain negacyclic(mpz_class const& modulus, u64 length, mpz_class const& generator);
  /// Each point times `factor`.
  [[nodiscard]] Domain coset(mpz_class const& factor) const;

  [[nodiscard]] mpz_class const& modulus() const { return modulus_; }
  [[nodiscard]] u64 length() const { return length_; }
  [[nodiscard]] mpz_class const& root() const { return root_; }
  [[nodiscard]] mpz_class const& shift() const { return shift_; }

  /// A negative exponent needs a base that is not 0.
  [[nodiscard]] mpz_class power(mpz_class const& base, mpz_class const& exponent) const;

 private:
  Domain(mpz_class const& modulus, u64 length, u64 points_per_value, mpz_class const& generator);

  mpz_class modulus_;
  u64 length_;
  mpz_class root_;
  mpz_class shift_ = 1;
};

}  // namespace cyclotome::ntt
