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

/// The sum of two finite points that share a z and are not equal, in 6 products. Its z is theirs
/// times their run, the difference in x; so P - P gives z = 0 by itself.
struct Chord {
  Fp run_squared;
  Fp run_cubed;
  Affine sum;

  CYCLOTOME_INLINE Chord(Affine const& first, Fp const& run, Fp const& rise)
      : run_squared(run.squared()), run_cubed(run_squared * run) {
    Fp const scaled_x = first.x * run_squared;
    sum.x = rise.squared() - run_cubed - scaled_x.times<2>();
    sum.y = cross(rise, scaled_x - sum.x, first.y, run_cubed);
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
    return {new_x, cross(slope, s - new_x, twice_y_squared, twice_y_squared.times<2>()),
            (y * z).times<2>()};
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
  [[nodiscard]] CYCLOTOME_INLINE G1 plus_with_same_z(Affine const& other) const {
    Fp const run = other.x - x;
    Fp const rise = other.y - y;
    if (run.is_zero() && rise.is_zero()) return doubled();
    Affine const sum = Chord({x, y}, run, rise).sum;
    return {sum.x, sum.y, z * run};
  }
};

/// A point that keeps z^2 and z^3 in place of z, which saves a product in each addition.
class RunningSum {
 public:
  CYCLOTOME_INLINE explicit RunningSum(G1 const& start)
      : point_{start.x, start.y}, z_squared_(start.z.squared()), z_cubed_(z_squared_ * start.z) {}

  [[nodiscard]] CYCLOTOME_INLINE G1 total() const {
    return {point_.x * z_squared_, point_.y * z_cubed_, z_squared_};
  }

  /// 10 products.
  CYCLOTOME_INLINE void add(Affine const& term) {
    if (term.is_infinity()) return;
    Fp const run = term.x * z_squared_ - point_.x;
    Fp const rise = term.y * z_cubed_ - point_.y;
    if (z_squared_.is_zero() || (run.is_zero() && rise.is_zero())) {
      *this = RunningSum(z_squared_.is_zero() ? G1::of(term) : G1::of(term).doubled());
      return;
    }
    Chord const chord(point_, run, rise);
    point_ = chord.sum;
    z_squared_ = z_squared_ * chord.run_squared;
    z_cubed_ = z_cubed_ * chord.run_cubed;
  }

 private:
  Affine point_;
  Fp z_squared_;
  Fp z_cubed_;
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
