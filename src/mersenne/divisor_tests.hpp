// Ways to tell whether q divides 2^p - 1, by the size of q. Each holds one candidate in each lane.
//
// A test is built for the candidates first + index * step, with step < 2^46 and index < 2^18.
// `start` takes each lane's index. `square` then follows the bits of a Ladder, and `divides` tells.
// Every rounding in the FP64 tests matters, so they must not be built with fast-math.
#pragma once

#include <bit>
#include <cmath>

#include "cyclotome/device/lanes.hpp"
#include "cyclotome/field/montgomery.hpp"

namespace cyclotome::mersenne {

using device::Lane;
using device::PerLane;

/// From 2^start: for each of the low `steps` bits of `doublings`, from the top, square, and double
/// if it is set.
struct Ladder {
  int start;
  int steps;
  u32 doublings;
  u32 goal = 1;  ///< what the test's power is modulo a divisor

  /// Reaches 2^p, from a start of at most `max_start`.
  static Ladder up_to(u32 exponent, int max_start) {
    int steps = 0;
    while (exponent >> steps > static_cast<u32>(max_start)) ++steps;
    return {static_cast<int>(exponent >> steps), steps, exponent};
  }
};

// Adding 1.5 * 2^(52 + k) rounds to a multiple of 2^k.
inline constexpr double kRound0 = 0x1.8p52;
inline constexpr double kRound26 = 0x1.8p78;
inline constexpr double kRound32 = 0x1.8p84;
inline constexpr double kRound53 = 0x1.8p105;

/// q < 2^50 in one double, at 6 operations a squaring.
class SingleDoubleTest {
 public:
  static constexpr int kCost = 6;  ///< roughly, in FP64 operations a squaring

  static Ladder ladder(u32 exponent, int /*fewest_bits*/) { return Ladder::up_to(exponent, 49); }

  CYCLOTOME_INLINE SingleDoubleTest(u128 first, u64 step, Ladder const& ladder)
      : first_(static_cast<double>(static_cast<u64>(first))),
        step_(static_cast<double>(step)),
        start_(static_cast<double>(u64{1} << ladder.start)) {}

  CYCLOTOME_INLINE void start(Lane lane, int index) {
    q_(lane) = std::fma(index, step_, first_);
    reciprocal_(lane) = 1 / q_(lane);
    x_(lane) = product(lane, start_, 1);
  }
  template <bool Doubles>
  CYCLOTOME_INLINE void square(Lane lane) {
    x_(lane) = product(lane, x_(lane), Doubles ? x_(lane) + x_(lane) : x_(lane));
  }
  [[nodiscard]] CYCLOTOME_INLINE bool divides(Lane lane) const {
    return x_(lane) == 1 || x_(lane) == 1 - q_(lane);
  }

 private:
  /// If |x| <= q and |y| <= 2q, the quotient is below 2^51 and off by under 1, so |result| < q.
  [[nodiscard]] CYCLOTOME_INLINE double product(Lane lane, double x, double y) const {
    double const top = x * y;
    double const quotient = std::fma(top, reciprocal_(lane), kRound0) - kRound0;
    return std::fma(-quotient, q_(lane), top) + std::fma(x, y, -top);
  }

  double first_;
  double step_;
  double start_;
  PerLane<double> q_;
  PerLane<double> reciprocal_;
  PerLane<double> x_;
};

/// 2^55 < q < 2^77 in two doubles, at 26 operations a squaring. For a CPU, whose vectors are slow
/// to mix doubles and words.
class SplitDoubleTest {
 public:
  static constexpr int kCost = 26;

  /// The start must be below q / 2.
  static Ladder ladder(u32 exponent, int fewest_bits) {
    return Ladder::up_to(exponent, fewest_bits - 2);
  }

  CYCLOTOME_INLINE SplitDoubleTest(u128 first, u64 step, Ladder const& ladder)
      : first_(split(first)),
        step_(split(step)),
        start_(normalized(0, std::ldexp(1.0, ladder.start))) {}

  CYCLOTOME_INLINE void start(Lane lane, int index) {
    Split const q = normalized(std::fma(index, step_.high, first_.high),
                               std::fma(index, step_.low, first_.low));
    q_high_(lane) = q.high;
    q_low_(lane) = q.low;
    reciprocal_(lane) = 1 / (q.high + q.low);
    x_high_(lane) = start_.high;
    x_low_(lane) = start_.low;
  }

  /// Gives about (-q/2, q/2). Every step is exact or has its error recovered. At q = 2^77, `rest`
  /// reaches 2^103.9 of an exact 2^105, and the low sum 2^52.6 of 2^53.
  template <bool Doubles>
  CYCLOTOME_INLINE void square(Lane lane) {
    Split const q{q_high_(lane), q_low_(lane)};
    Split const x{x_high_(lane), x_low_(lane)};
    double const twice_high = x.high + x.high;
    Split const y = Doubles ? Split{twice_high, x.low + x.low} : x;

    double const top = x.high * y.high;
    double const top_error = std::fma(x.high, y.high, -top);
    double const upper =
        std::fma(top, reciprocal_(lane), kRound26) - kRound26;  // the quotient's top 50 bits
    double const cross = std::fma(twice_high, y.low, kRound53);
    double const cross_error = std::fma(twice_high, y.low, kRound53 - cross);
    double const middle = std::fma(-upper, q.low, cross);
    double const middle_error = std::fma(-upper, q.low, cross - middle);
    double const rest = (middle - kRound53) + (std::fma(-upper, q.high, top) + top_error);
    double const lower = std::fma(rest, reciprocal_(lane), kRound0) - kRound0;
    Split const result = normalized(std::fma(-lower, q.high, rest) + (cross_error + middle_error),
                                    std::fma(-lower, q.low, x.low * y.low));
    x_high_(lane) = result.high;
    x_low_(lane) = result.low;
  }
  [[nodiscard]] CYCLOTOME_INLINE bool divides(Lane lane) const {
    return x_high_(lane) + x_low_(lane) == 1;
  }

 private:
  /// high + low, with high a multiple of 2^26 and |low| <= 2^25.
  struct Split {
    double high;
    double low;
  };

  static CYCLOTOME_INLINE Split normalized(double high, double low) {
    double const carry = (low + kRound26) - kRound26;
    return {high + carry, low - carry};
  }
  static CYCLOTOME_INLINE Split split(u128 value) {
    return normalized(static_cast<double>(static_cast<u64>(value >> 26)) * 0x1p26,
                      static_cast<u32>(value) & 0x3ffffff);
  }

  Split first_;
  Split step_;
  Split start_;
  PerLane<double> q_high_;
  PerLane<double> q_low_;
  PerLane<double> reciprocal_;
  PerLane<double> x_high_;
  PerLane<double> x_low_;
};

/// 2^50 < q < 2^82 in doubles and 32-bit words together, at 16 FP64 operations a squaring. The
/// doubles find the quotient and estimate the remainder. The words, for which a GPU has other
/// units, give the low bits that rounding loses.
class MixedTest {
 public:
  static constexpr int kCost = 17;

  /// Stops at 2^ceil(p / 2), since the last squaring need not be finished. The start keeps the
  /// first quotient within 2^81, as the later ones are.
  static Ladder ladder(u32 exponent, int fewest_bits) {
    Ladder ladder = Ladder::up_to(exponent - exponent / 2, (fewest_bits + 79) / 2);
    ladder.goal = 1 + exponent % 2;
    return ladder;
  }

  CYCLOTOME_INLINE MixedTest(u128 first, u64 step, Ladder const& ladder)
      : first_(split(first)),
        step_(split(step)),
        first_bits_(static_cast<u64>(first)),
        step_bits_(step),
        start_(split(u128{1} << ladder.start)),
        goal_(ladder.goal),
        top_bit_(first_.low_word << 31) {}

  CYCLOTOME_INLINE void start(Lane lane, int index) {
    u64 const low_bits = first_bits_ + step_bits_ * static_cast<u32>(index);
    q_low_word_(lane) = static_cast<u32>(low_bits);
    q_low_(lane) = signed_value(q_low_word_(lane));
    double const lows = std::fma(index, step_.low, first_.low);
    double const carry = lows - q_low_(lane);
    q_high_(lane) = std::fma(index, step_.high, first_.high) + carry;
    // Taken from q_low_ alone, nvcc would work it out again in every squaring.
    q_low_times_4_(lane) = std::fma(carry, -4, 4 * lows);
    q_high_word_(lane) = (low_bits + (u32{1} << 31)) >> 32;
    reciprocal_(lane) = 1 / (q_high_(lane) + q_low_(lane));
    // The product of a power of two's words is 0 or 2^31.
    set_x(lane, {start_.high / 2, start_.low_word, 0});
  }

  /// Gives at most about q / 2 + 2^63 in size, since the quotient leaves out the low part's square.
  template <bool Doubles>
  CYCLOTOME_INLINE void square(Lane lane) {
    constexpr int kFactor = Doubles ? 2 : 1;
    Rest const rest = reduced_once<kFactor>(lane);
    set_x(lane, remainder<kFactor>(lane, rest, lower_quotient<kFactor>(lane, rest.estimate)));
  }

  /// Takes the last squaring, with a true quotient. Its low word rules out all but one q in 2^32.
  [[nodiscard]] CYCLOTOME_INLINE bool divides(Lane lane) const {
    Rest const rest = reduced_once<1>(lane);
    double const lower =
        lower_quotient<1>(lane, std::fma(x_low(lane), x_low(lane) / 4, rest.estimate));
    return remainder_word<1>(lane, lower) == goal_ &&
           remainder<1>(lane, rest, lower).half_high == 0;
  }

 private:
  /// Every number is high + low, with high a multiple of 2^32 and |low| <= 2^31. A part's word is
  /// low, or high / 2^32, modulo 2^32.
  struct Split {
    double high;
    double low;
    u32 low_word;
  };
  struct Residue {
    double half_high;
    u32 low_word;
    u32 cross_word;  ///< the product of both words, but for its top bit
  };
  /// Factor * (x^2 - low^2) - upper * q, where `upper` is the quotient to a multiple of 2^32.
  struct Rest {
    double estimate;  ///< over 4 * Factor, as `half_high` leaves it
    u32 minus_upper_word;
  };

  static CYCLOTOME_INLINE u32 low_word(double value) {
    return static_cast<u32>(std::bit_cast<u64>(value));
  }
  static CYCLOTOME_INLINE u32 high_word(double value) { return std::bit_cast<u64>(value) >> 32; }
  static CYCLOTOME_INLINE double of_words(u32 high, u32 low) {
    return std::bit_cast<double>(u64{high} << 32 | low);
  }
  static CYCLOTOME_INLINE double signed_value(u32 word) { return static_cast<std::int32_t>(word); }
  static CYCLOTOME_INLINE Split split(u128 value) {
    auto const high = static_cast<u64>((value + (u32{1} << 31)) >> 32);
    auto const word = static_cast<u32>(value);
    return {static_cast<double>(high) * 0x1p32, signed_value(word), word};
  }

  [[nodiscard]] CYCLOTOME_INLINE double x_low(Lane lane) const {
    return signed_value(x_low_word_(lane));
  }
  CYCLOTOME_INLINE void set_x(Lane lane, Residue const& x) {
    x_half_high_(lane) = x.half_high;
    x_low_word_(lane) = x.low_word;
    x_cross_word_(lane) = x.cross_word;
  }

  /// Before scaling, the terms of `exact` are multiples of 2^64 below 2^115. The two sums after it
  /// are below 2^114 and 2^115, so together they err by at most 3 * 2^60.
  template <int Factor>
  [[nodiscard]] CYCLOTOME_INLINE Rest reduced_once(Lane lane) const {
    constexpr double kRound = kRound32 / (4 * Factor);
    double const high = x_half_high_(lane);
    double const top = high * high;
    double const rounded = std::fma(-top, reciprocal_(lane), kRound);
    double const minus_upper = rounded - kRound;
    double const exact = std::fma(minus_upper, q_high_(lane), top) + std::fma(high, high, -top);
    return {std::fma(high, x_low(lane), std::fma(minus_upper, q_low_(lane), exact)),
            low_word(rounded)};
  }

  /// (kRound0 - lower) / (4 * Factor), where `lower` is the rest of the quotient, below 2^47.
  template <int Factor>
  [[nodiscard]] CYCLOTOME_INLINE double lower_quotient(Lane lane, double estimate) const {
    return std::fma(-estimate, reciprocal_(lane), kRound0 / (4 * Factor));
  }

  template <int Factor>
  [[nodiscard]] CYCLOTOME_INLINE u32 remainder_word(Lane lane, double rounded) const {
    return Factor * x_low_word_(lane) * x_low_word_(lane) + low_word(rounded) * q_low_word_(lane);
  }

  /// The remainder is the low parts' products plus a bulk, which is a multiple of 2^32.
  template <int Factor>
  [[nodiscard]] CYCLOTOME_INLINE Residue remainder(Lane lane, Rest const& rest,
                                                   double rounded) const {
    constexpr double kRound = kRound32 / (4 * Factor);
    double const minus_lower = rounded - kRound0 / (4 * Factor);
    // The word of bulk + 2^63. Taking the bulk from it leaves 2^63 modulo 2^64, so an error of
    // 5 * 2^60 in the estimate does not reach the bits above, which are then known too.
    u32 const bulk_word = top_bit_ + 2 * Factor * x_cross_word_(lane) +
                          rest.minus_upper_word * q_low_word_(lane) +
                          low_word(rounded) * q_high_word_(lane);
    double const minus_top = std::fma(-minus_lower, q_high_(lane),
                                      of_words(high_word(kRound), bulk_word) - rest.estimate);
    double const half_bulk =
        of_words(high_word(kRound32 / 2) + high_word(kRound) - high_word(minus_top), bulk_word);

    u32 const word = remainder_word<Factor>(lane, rounded);
    double const low = signed_value(word);
    // Times Factor this is within 2^28 of a multiple of 2^32, to which the next sum rounds it.
    double const carry = std::fma(minus_lower, q_low_times_4_(lane),
                                  std::fma(x_low(lane), x_low(lane), -low / Factor));
    double const half_high = std::fma(carry, Factor / 2.0, half_bulk);
    return {half_high - (kRound32 + 0x1p63) / 2, word, low_word(half_high) * word};
  }

  Split first_;
  Split step_;
  u64 first_bits_;
  u64 step_bits_;
  Split start_;
  u32 goal_;
  u32 top_bit_;  ///< 2^31, as q is odd. nvcc would give a constant an instruction of its own.
  PerLane<double> q_high_;
  PerLane<double> q_low_;
  PerLane<double> q_low_times_4_;
  PerLane<double> reciprocal_;
  PerLane<double> x_half_high_;
  PerLane<u32> q_high_word_;
  PerLane<u32> q_low_word_;
  PerLane<u32> x_low_word_;
  PerLane<u32> x_cross_word_;
};

/// Any q that fits the limbs. It finds 2^-p, which is 1 just when 2^p is and needs no division to
/// set up: a plain power of two is already the Montgomery form of a negative power.
///
/// `Loosely`, q must be below R / 16. Values below 4q then need no correction.
template <class Montgomery, bool Loosely>
class MontgomeryTest {
 public:
  using Reducer = Montgomery::Reducer;
  using Value = Reducer::Value;
  static constexpr int kCost = Value::kBits * Value::kBits / 100;

  /// The form of 2^-d becomes that of 2^-2d by squaring, and of 2^-(d - 1) by doubling. The plain
  /// 2^-p has d = p + bits. The start, d > bits / 2, has a square below R, as `square` needs.
  static Ladder ladder(u32 exponent, int /*fewest_bits*/) {
    u64 const last =
        u64{exponent} + Value::kBits - 1;  // d - 1, whose bits are the doublings' opposites
    int steps = 0;
    while (last >> steps >= Value::kBits) ++steps;
    return {Value::kBits - 1 - static_cast<int>(last >> steps), steps, static_cast<u32>(~last)};
  }

  CYCLOTOME_INLINE MontgomeryTest(u128 first, u64 step, Ladder const& ladder)
      : first_(first), step_(step), start_(Value::of(u128{1} << ladder.start)) {}

  CYCLOTOME_INLINE void start(Lane lane, int index) {
    q_(lane) = Reducer(Value::of(first_ + step_ * static_cast<u32>(index)));
    x_(lane) = start_;
  }
  template <bool Doubles>
  CYCLOTOME_INLINE void square(Lane lane) {
    Value x = q_(lane).template reduce<Loosely>(full_square(x_(lane)));
    if constexpr (Doubles && Loosely) {
      x = x.doubled();
    } else if constexpr (Doubles) {
      x = q_(lane).add(x, x);
    }
    x_(lane) = x;
  }
  [[nodiscard]] CYCLOTOME_INLINE bool divides(Lane lane) const {
    Value x = x_(lane);
    bool is_one = false;
    CYCLOTOME_UNROLL
    for (int multiple = 0; multiple < (Loosely ? 4 : 1); ++multiple) {
      is_one |= x == Value::of(1);
      subtract_from(x, q_(lane).modulus());
    }
    return is_one;
  }

 private:
  u128 first_;
  u64 step_;
  Value start_;
  PerLane<Reducer> q_;
  PerLane<Value> x_;
};

// Each is named for the widest q that it takes. On a CPU, two 64-bit limbs are faster than three
// of 32, and have bits to spare.
using Montgomery60Test = MontgomeryTest<field::Montgomery64, true>;
using ThreeWords = std::conditional_t<device::kIsGpu, field::Montgomery96, field::Montgomery128>;
using Montgomery92Test = MontgomeryTest<ThreeWords, true>;
using Montgomery96Test = MontgomeryTest<ThreeWords, !device::kIsGpu>;

}  // namespace cyclotome::mersenne
