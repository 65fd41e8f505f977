// Points of y^2 = x^3 + 4 over Fp. Addition is right for infinity, P + P and P - P, all of which
// occur in valid input. No formula uses the 4, so each holds on every curve y^2 = x^3 + b.
#pragma once

#include "cyclotome/curve/fields.hpp"

namespace cyclotome::curve {

/// Infinity is (0, 0), which is not on the curve.
struct Affine {
  Fp x;
  Fp y;

  [[nodiscard]] CYCLOTOME_INLINE bool is_infinity() const { return y.is_zero() && x.is_zero(); }
  friend CYCLOTOME_INLINE bool operator==(Affine const& a, Affine const& b) {
    return a.x == b.x && a.y == b.y;
  }
  friend CYCLOTOME_INLINE Affine operator-(Affine const& a) { return {a.x, -a.y}; }

  static Affine generator() {
    return {Fp::of_hex("17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
                       "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"),
            Fp::of_hex("08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af6"
                       "00db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1")};
  }
};

/// The point (x / z^2, y / z^3), in Jacobian coordinates. Infinity has z = 0.
struct G1 {
  Fp x;
  Fp y;
  Fp z;

  static CYCLOTOME_INLINE G1 of(Affine const& point) {
    return {point.x, point.y, point.is_infinity() ? Fp{} : Fp::one()};
  }
  [[nodiscard]] CYCLOTOME_INLINE bool is_infinity() const { return z.is_zero(); }
  friend CYCLOTOME_INLINE G1 operator-(G1 const& a) { return {a.x, -a.y, a.z}; }

  /// The affine coordinates, multiplied by (z * factor)^2 and (z * factor)^3.
  [[nodiscard]] CYCLOTOME_INLINE Affine rescaled(Fp const& factor) const {
    Fp const square = factor.squared();
    return {x * square, y * (square * factor)};
  }
  /// Costs an inversion. `normalize` shares one among many points.
  [[nodiscard]] CYCLOTOME_INLINE Affine affine() const { return rescaled(z.inverse()); }

  /// 7 products.
  [[nodiscard]] CYCLOTOME_INLINE G1 doubled() const {
    Fp const twice_y_squared = y.squared().times<2>();
    Fp const s = (x * twice_y_squared).times<2>();
    Fp const slope = x.squared().times<3>();
    Fp const new_x = slope.squared() - s.times<2>();
    return {new_x, slope * (s - new_x) - twice_y_squared.squared().times<2>(), (y * z).times<2>()};
  }

  /// 11 products.
  friend CYCLOTOME_INLINE G1 operator+(G1 const& a, Affine const& b) {
    if (b.is_infinity()) return a;
    if (a.is_infinity()) return of(b);
    return a.plus_with_same_z(of(b).rescaled(a.z));
  }

  /// 16 products.
  friend CYCLOTOME_INLINE G1 operator+(G1 const& a, G1 const& b) {
    if (b.is_infinity()) return a;
    if (a.is_infinity()) return b;
    Affine const first = a.rescaled(b.z);
    return G1{first.x, first.y, a.z * b.z}.plus_with_same_z(b.rescaled(a.z));
  }
  friend CYCLOTOME_INLINE G1 operator-(G1 const& a, G1 const& b) { return a + -b; }

  friend CYCLOTOME_INLINE bool operator==(G1 const& a, G1 const& b) {
    if (a.is_infinity() || b.is_infinity()) return a.is_infinity() == b.is_infinity();
    return a.rescaled(b.z) == b.rescaled(a.z);
  }

  /// Adds a finite point with this one's z, in 7 products, and multiplies z by the difference in x.
  /// For P - P the run is 0 and the rise is not, which gives z = 0 by itself.
  [[nodiscard]] CYCLOTOME_INLINE G1 plus_with_same_z(Affine const& other) const {
    Fp const run = other.x - x;
    Fp const rise = other.y - y;
    if (run.is_zero() && rise.is_zero()) return doubled();
    Fp const run_squared = run.squared();
    Fp const run_cubed = run_squared * run;
    Fp const scaled_x = x * run_squared;
    Fp const new_x = rise.squared() - run_cubed - scaled_x.times<2>();
    return {new_x, rise * (scaled_x - new_x) - y * run_cubed, z * run};
  }
};

/// By doubling and adding, for any point of the curve.
template <class Point>
CYCLOTOME_INLINE G1 small_multiple(Point const& point, u64 factor) {
  G1 sum{};
  for (int bit = 63; bit >= 0; --bit) {
    if (factor >> bit == 0) continue;
    sum = sum.doubled();
    if ((factor >> bit & 1) != 0) sum = sum + point;
  }
  return sum;
}

/// A cube root of 1 in Fp. On G1, (beta * x, y) is lambda * (x, y), where lambda = z^2 - 1.
CYCLOTOME_INLINE Fp beta() {
  constexpr Fp kBeta = Fp::of_hex(
      "1a0111ea397fe699ec02408663d4de85aa0d857d89759ad4"
      "897d29650fb85f9b409427eb4f49fffd8bfd00000000aaac");
  return kBeta;
}

/// The curve's parameter z is minus this.
inline constexpr u64 kCurveParameter = 0xd201000000010000;

CYCLOTOME_INLINE Fp curve_equation(Fp const& x) { return x.squared() * x + Fp::one().times<4>(); }

CYCLOTOME_INLINE bool is_on_curve(Affine const& point) {
  return point.is_infinity() || point.y.squared() == curve_equation(point.x);
}

/// A point of the curve lies in G1 just when z^2 * (x, y) = (beta^2 * x, -y).
CYCLOTOME_INLINE bool is_in_subgroup(Affine const& point) {
  G1 const multiple = small_multiple(small_multiple(point, kCurveParameter), kCurveParameter);
  return multiple == G1::of({point.x * beta().squared(), -point.y});
}

}  // namespace cyclotome::curve
