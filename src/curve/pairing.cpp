#include "cyclotome/curve/pairing.hpp"

#include <algorithm>

#include "cyclotome/curve/encoding.hpp"
#include "cyclotome/field/gmp.hpp"

namespace cyclotome::curve {
namespace {

mpz_class prime() { return field::to_mpz(Fp::modulus()); }
mpz_class group_order() { return field::to_mpz(Fr::modulus()); }

Fp2 operator+(Fp2 const& a, Fp2 const& b) { return {a.re + b.re, a.im + b.im}; }
Fp2 operator-(Fp2 const& a, Fp2 const& b) { return {a.re - b.re, a.im - b.im}; }
Fp2 operator*(Fp2 const& a, Fp const& b) { return {a.re * b, a.im * b}; }
Fp2 operator*(Fp2 const& a, Fp2 const& b) {
  Fp const reals = a.re * b.re;
  Fp const imaginaries = a.im * b.im;
  return {reals - imaginaries, (a.re + a.im) * (b.re + b.im) - reals - imaginaries};
}

Fp2 inverse(Fp2 const& a) {
  // GMP's inversion is ten times as fast as Fermat's.
  mpz_class norm = field::to_mpz((a.re.squared() + a.im.squared()).plain());
  mpz_invert(norm.get_mpz_t(), norm.get_mpz_t(), prime().get_mpz_t());
  return Fp2{a.re, -a.im} * Fp::of(field::to_limbs<Fp::Value>(norm));
}

/// The coefficients of 1, v ... v^5, with v^6 = 1 + i.
struct Fp12 {
  std::array<Fp2, 6> of_v{};
};

Fp12 operator*(Fp12 const& a, Fp12 const& b) {
  std::array<Fp2, 12> wide{};
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < 6; ++j) wide[i + j] = wide[i + j] + a.of_v[i] * b.of_v[j];
  }
  Fp12 product;
  for (int i = 0; i < 6; ++i)
    product.of_v[i] =
        wide[i] + Fp2{wide[i + 6].re - wide[i + 6].im, wide[i + 6].re + wide[i + 6].im};
  return product;
}

/// base combined with itself `count` times, for a count of 1 or more.
template <class T, class Combine>
T repeated(T const& base, mpz_class const& count, Combine const& combine) {
  T result = base;
  for (auto bit = static_cast<long>(mpz_sizeinbase(count.get_mpz_t(), 2)) - 2; bit >= 0; --bit) {
    result = combine(result, result);
    if (mpz_tstbit(count.get_mpz_t(), bit) != 0) result = combine(result, base);
  }
  return result;
}

template <class T>
T power(T const& base, mpz_class const& exponent) {
  return repeated(base, exponent, [](T const& a, T const& b) { return a * b; });
}

/// Of the line through two finite points that are not opposite.
Fp2 slope_through(G2 const& a, G2 const& b) {
  return a == b ? a.x * a.x * Fp::of(3) * inverse(a.y + a.y) : (b.y - a.y) * inverse(b.x - a.x);
}

G2 third_point(G2 const& a, G2 const& b, Fp2 const& slope) {
  Fp2 const x = slope * slope - a.x - b.x;
  return {x, slope * (a.x - x) - a.y};
}

Fp12 miller(G1 const& point, G2 const& q) {
  Fp12 value{{Fp2{Fp::one(), Fp{}}}};
  if (point.is_infinity()) return value;
  Affine const p = point.affine();
  G2 t = q;
  auto const add_to_t = [&](G2 const& other) {
    Fp2 const slope = slope_through(t, other);
    value = value * Fp12{{slope * t.x - t.y, Fp2{}, slope * -p.x, Fp2{p.y, Fp{}}}};
    t = third_point(t, other, slope);
  };
  for (int bit = 62; bit >= 0; --bit) {
    value = value * value;
    add_to_t(t);
    if ((kCurveParameter >> bit & 1) != 0) add_to_t(q);
  }
  return value;
}

/// The power p^2, which fixes Fp2 and multiplies v by a sixth root of 1.
Fp12 frobenius_squared(Fp12 value) {
  static Fp const kRoot = power(Fp2{Fp::one(), Fp::one()}, (prime() * prime() - 1) / 6).re;
  Fp factor = Fp::one();
  for (Fp2& coefficient : value.of_v)
    coefficient = coefficient * std::exchange(factor, factor * kRoot);
  return value;
}

}  // namespace

G2 G2::generator() {
  return {{Fp::of_hex("024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02"
                      "b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8"),
           Fp::of_hex("13e02b6052719f607dacd3a088274f65596bd0d09920b61a"
                      "b5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e")},
          {Fp::of_hex("0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a7"
                      "6d429a695160d12c923ac9cc3baca289e193548608b82801"),
           Fp::of_hex("0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af"
                      "267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be")}};
}

std::optional<G2> G2::decompress(std::array<std::uint8_t, 96> const& bytes) {
  // The imaginary part comes first, and carries the flags.
  PointBytes im{};
  PointBytes re{};
  std::copy_n(bytes.begin(), im.size(), im.begin());
  std::copy_n(bytes.begin() + im.size(), re.size(), re.begin());
  im[0] &= ~(kCompressedFlag | kUpperHalfFlag);
  Fp2 x;
  if ((bytes[0] & kCompressedFlag) == 0 || !from_bytes(im, x.im) || !from_bytes(re, x.re))
    return std::nullopt;

  // Adj and Rodriguez-Henriquez's square root, for p = 3 mod 4.
  Fp2 const one{Fp::one(), Fp{}};
  Fp2 const y_squared = x * x * x + Fp2{Fp::of(4), Fp::of(4)};
  Fp2 const t = power(y_squared, (prime() - 3) / 4);
  Fp2 const near_root = t * y_squared;
  Fp2 const excess = t * near_root + one;
  Fp2 const y =
      near_root * (excess == Fp2{} ? Fp2{Fp{}, Fp::one()} : power(excess, (prime() - 1) / 2));
  bool const is_upper = is_in_upper_half(y.im.is_zero() ? y.re : y.im);
  G2 const point{x, is_upper == ((bytes[0] & kUpperHalfFlag) != 0) ? y : Fp2{} - y};
  return y * y == y_squared && point * group_order() == G2{} ? std::optional(point) : std::nullopt;
}

G2 operator+(G2 const& a, G2 const& b) {
  if (a == G2{} || b == G2{}) return a == G2{} ? b : a;
  return a.x == b.x && a.y + b.y == Fp2{} ? G2{} : third_point(a, b, slope_through(a, b));
}

G2 operator*(G2 const& point, mpz_class const& factor) {
  return factor == 0 ? G2{} : repeated(point, factor, std::plus<>());
}

bool pairings_are_equal(G1 const& a, G2 const& p, G1 const& b, G2 const& q) {
  // The final exponent is (p^6 - 1)(p^2 + 1)(p^4 - p^2 + 1) / r. The power p^6 negates v, so the
  // first factor gives 1 just when the others leave no odd power of v.
  Fp12 const ratio = miller(a, p) * miller(-b, q);
  mpz_class const square = prime() * prime();
  Fp12 const value =
      power(frobenius_squared(ratio) * ratio, (square * square - square + 1) / group_order());
  auto const is_zero = [&](int i) { return value.of_v[i] == Fp2{}; };
  return is_zero(1) && is_zero(3) && is_zero(5) && !(is_zero(0) && is_zero(2) && is_zero(4));
}

}  // namespace cyclotome::curve
