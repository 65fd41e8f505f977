// Montgomery's product, a digit of one factor at a time. Each lane keeps ten digits of the other
// factor, of the modulus and of the sum in registers. Columns of the sum have twelve spare bits, so
// carries wait until the product's end; until then only the lowest column leaves a lane. Digits are
// balanced, from -2^51 to 2^51.
#include "modexp/wide.hpp"

#include "cyclotome/device/launch.hpp"
#include "cyclotome/field/montgomery.hpp"

namespace cyclotome::modexp {
namespace {

using device::kLanes;
using device::Lane;
using device::Lanes;
using field::digit_product;
using field::digit_to_double;
using field::DigitProduct;
using field::kDigitBits;
using field::kDigitMask;
using field::kHalfDigit;

constexpr int kDigits = WideCases::kLaneDigits;

/// The biases of the products that a column gathers in a lane, from this row on until it leaves.
/// It starts with that much less.
template <bool IsSquare>
constexpr u64 bias_to_come(int row, int column) {
  auto const products = [&](int digit) -> u64 {
    if (digit < 0 || digit >= kDigits) return 0;
    return IsSquare && digit < row % kDigits ? 1 : 2;
  };
  u64 bias = 0;
  for (; column >= 0; --column, ++row) {
    bias += products(column) * DigitProduct::kLowBias;
    bias += products(column - 1) * DigitProduct::kHighBias;
  }
  return bias;
}
template <bool IsSquare, int Row, int Column>
constexpr u64 kBiasToCome = bias_to_come<IsSquare>(Row, Column);

/// One team's work on one set of rows.
class SharedRows {
 public:
  // Scratch, in cells of 8 bytes: the second factor by [digit][lane], then two cells for each lane.
  static constexpr int kLowestColumns = kDigits * kLanes;
  static constexpr int kHandedOn = kLowestColumns + kLanes;
  static constexpr int kCells = kHandedOn + kLanes;

  CYCLOTOME_INLINE SharedRows(Lanes& lanes, WideCases const& wide, i64 first_row)
      : lanes_(lanes),
        wide_(wide),
        first_row_(first_row),
        digits_(wide.digits()),
        sharing_bits_(wide.sharing_bits()),
        has_whole_lanes_(digits_ % kDigits == 0) {}

  CYCLOTOME_INLINE void run() {
    Cases const& cases = wide_.cases;
    load(modulus_, cases.moduli);
    lanes_.each_in_turn(
        [&](Lane lane) { inverse_(lane) = -field::word_inverse(cases.moduli[row(lane)].limb[0]); });
    int const length = exponent_length();
    int const width = cases.is_base_two() ? 1 : best_window(length, WideCases::kWidestWindow);
    load_forms();

    // One loop takes every kind of step, so that each product's code stands here once: the table's
    // entries, then for each window its squarings and its entry, and last the way out of the form.
    int entry = cases.is_base_two() ? 1 << width : 2;
    int place = (length + width - 1) / width * width;
    bool has_started = cases.is_base_two();
    int squarings = 0;  // since the last entry
    for (bool is_last = false;;) {
      bool is_square = false;
      if (entry < 1 << width) {
        set_factor([&](Lane lane, int i) { return table(1, lane, i); });
      } else if (!has_started) {
        has_started = true;
        place = device::larger(place - width, 0);
        read_window(place, width);
        lanes_.each_value<kDigits>(
            [&](Lane lane, int i) { value_(lane, i) = table(window_(lane), lane, i); });
        continue;
      } else if (squarings == width && !cases.is_base_two()) {
        squarings = 0;
        if (!read_window(place, width)) continue;
        set_factor([&](Lane lane, int i) { return table(window_(lane), lane, i); });
      } else if (place > 0) {
        --place;
        ++squarings;
        is_square = true;
        set_factor([&](Lane lane, int i) { return value_(lane, i); });
        if (cases.is_base_two()) read_window(place, 1);
      } else {
        is_last = true;
        set_factor([&](Lane lane, int i) { return i == 0 && part(lane) == 0 ? 1.0 : 0.0; });
      }
      Columns sum;
      multiply(sum, is_square);
      if (is_last) return store(sum);
      take_value(sum);
      if (entry < 1 << width) save_entry(entry++);
    }
  }

 private:
  using Digits = device::PerLane<double, kDigits>;
  using Columns = device::PerLane<u64, kDigits>;

  // On a GPU a row's lanes are neighbours, within a warp. A CPU has a row to each of a vector's
  // places, and its parts in different groups.
  [[nodiscard]] CYCLOTOME_INLINE int stride() const {
    return device::kGpuScratch ? 1 : kLanes >> sharing_bits_;
  }
  [[nodiscard]] CYCLOTOME_INLINE int part(Lane lane) const {
    return device::kGpuScratch ? lane.member & last_part() : lane.group << sharing_bits_ >> 4;
  }
  [[nodiscard]] CYCLOTOME_INLINE int last_part() const { return (1 << sharing_bits_) - 1; }
  /// The number of the lane that holds a given part of this lane's row.
  [[nodiscard]] CYCLOTOME_INLINE int holder(Lane lane, int other_part) const {
    return lane.index() + (other_part - part(lane)) * stride();
  }
  [[nodiscard]] CYCLOTOME_INLINE i64 own_row(Lane lane) const {
    return first_row_ + (holder(lane, 0) >> (device::kGpuScratch ? sharing_bits_ : 0));
  }
  /// Lanes past the end repeat the last row.
  [[nodiscard]] CYCLOTOME_INLINE i64 row(Lane lane) const {
    return device::smaller(own_row(lane), wide_.cases.rows - 1);
  }

  CYCLOTOME_INLINE void load(Digits& digits, Column const& column) {
    lanes_.each_in_turn([&](Lane lane) {
      Number const number = column[row(lane)];
      int const first = part(lane) * kDigits * kDigitBits;
      // Each digit's top bit counts against it, and for the next.
      u64 below = first == 0 ? 0 : number.bits(first - 1, 1);
      CYCLOTOME_UNROLL
      for (int i = 0; i < kDigits; ++i) {
        u64 const bits = number.bits(first + i * kDigitBits, kDigitBits);
        digits(lane, i) = digit_to_double(bits ^ kHalfDigit, kHalfDigit) + digit_to_double(below);
        below = bits / kHalfDigit;
      }
    });
  }

  /// The value starts as 1; with a table, as the base, and both are its first entries.
  CYCLOTOME_INLINE void load_forms() {
    int const limbs = wide_.cases.moduli.limbs;
    load(value_, {wide_.cases.results, limbs, limbs});
    if (wide_.cases.is_base_two()) return;
    save_entry(0);
    load(value_, {wide_.base_forms, limbs, limbs});
    save_entry(1);
  }

  /// The longest among the lanes that move in step.
  CYCLOTOME_INLINE int exponent_length() {
    lanes_.each_in_turn([&](Lane lane) {
      window_(lane) =
          wide_.cases.needs_division(row(lane)) ? 0 : wide_.cases.exponents[row(lane)].bit_length();
    });
    int length = 0;
    for (int step = 64 * kMaxLimbs; step > 0; step /= 2) {
      if (lanes_.any([&](Lane lane) { return window_(lane) >= length + step; })) length += step;
    }
    return length;
  }

  /// Tells whether any is not 0.
  CYCLOTOME_INLINE bool read_window(int place, int width) {
    return lanes_.any([&](Lane lane) {
      window_(lane) = static_cast<int>(wide_.cases.exponents[row(lane)].bits(place, width));
      return window_(lane) != 0;
    });
  }

  [[nodiscard]] CYCLOTOME_INLINE double& table(int entry, Lane lane, int i) const {
    double* const own = wide_.tables + i64{lanes_.team()} * WideCases::kTableSize;
    return (own + (entry * kDigits * kLanes + lane.index()))[i * kLanes];
  }
  CYCLOTOME_INLINE void save_entry(int entry) {
    lanes_.each_value<kDigits>([&](Lane lane, int i) { table(entry, lane, i) = value_(lane, i); });
  }

  template <class Digit>
  CYCLOTOME_INLINE void set_factor(Digit const& digit) {
    lanes_.each_value<kDigits>(
        [&](Lane lane, int i) { lanes_.write(i * kLanes + lane.index(), digit(lane, i)); });
    lanes_.group_barrier();
  }
  CYCLOTOME_INLINE double factor_digit(Lane lane, int other_part, int i) {
    return lanes_.read<double>(i * kLanes + holder(lane, other_part));
  }

  /// What the lane above, or below, has handed on. The row's ends are each other's neighbours.
  template <int Direction>
  CYCLOTOME_INLINE u64 received(Lane lane) {
    return lanes_.read<u64>(kHandedOn + holder(lane, (part(lane) + Direction) & last_part()));
  }

  /// sum = value * factor / R, below 2m, with kHalfDigit more in each column.
  CYCLOTOME_INLINE void multiply(Columns& sum, bool is_square) {
    if (is_square && has_whole_lanes_) return add_rows<true>(sum);
    add_rows<false>(sum);
  }
  template <bool IsSquare>
  CYCLOTOME_INLINE void add_rows(Columns& sum) {
    auto const each_bias = [&](auto const& f) {
      lanes_.each([&](Lane lane) {
        device::unrolled<kDigits>([&](auto i) {
          constexpr int kColumn = decltype(i)::value;
          f(sum(lane, i), kBiasToCome<IsSquare, 0, kColumn>);
        });
      });
    };
    each_bias([](u64& column, u64 bias) { column = -bias; });
    CYCLOTOME_ROLLED
    for (int left = digits_, other_part = 0; left > 0; left -= kDigits, ++other_part) {
      if constexpr (IsSquare) {
        device::unrolled<kDigits>(
            [&](auto i) { add_row<true, decltype(i)::value>(sum, other_part, i); });
      } else {
        CYCLOTOME_ROLLED
        for (int i = 0; i < device::smaller(left, kDigits); ++i)
          add_row<false, 0>(sum, other_part, i);
      }
    }
    each_bias([](u64& column, u64 bias) { column += bias + kHalfDigit; });
  }

  /// sum = (sum + value * digit + modulus * q) / 2^52, for the q that makes that exact. A column
  /// gathers less than 2^58 in a lane.
  ///
  /// In a square, the row of any lane's digit `First` takes each lane's digit `First` once, and its
  /// higher ones twice. That counts every pair of digits, and gives all lanes the same work.
  template <bool IsSquare, int First>
  CYCLOTOME_INLINE void add_row(Columns& sum, int other_part, int place) {
    device::PerLane<u64> first_high;
    lanes_.each([&](Lane lane) {
      if constexpr (First == 0) {
        DigitProduct const product =
            digit_product(value_(lane, 0), factor_digit(lane, other_part, place));
        first_high(lane) = product.high;
        sum(lane, 0) += product.low;
      }
      lanes_.write(kLowestColumns + lane.index(), sum(lane, 0));
    });
    lanes_.group_barrier();
    lanes_.each([&](Lane lane) {
      double const digit = factor_digit(lane, other_part, place);
      u64 const lowest = lanes_.read<u64>(kLowestColumns + holder(lane, 0));
      double const q = digit_to_double(
          (lowest + (DigitProduct::kLowBias & kDigitMask)) * inverse_(lane) & kDigitMask);
      DigitProduct by_q = digit_product(modulus_(lane, 0), q);
      // The lowest column's carry stays. Its digit, 0 in the first lane, is the next one's highest.
      u64 const leaving = sum(lane, 0) + by_q.low;
      // On a GPU the biases lie above the digit, and take no addition.
      constexpr u64 kStart = -kBiasToCome<IsSquare, First, kDigits>;
      lanes_.write(kHandedOn + lane.index(),
                   ((leaving & kDigitMask) | (kStart & ~kDigitMask)) + (kStart & kDigitMask));
      u64 high = static_cast<i64>(leaving) >> kDigitBits;
      if constexpr (First == 0) high += first_high(lane);
      CYCLOTOME_UNROLL
      for (int i = 1; i < kDigits; ++i) {
        DigitProduct const by_digit =
            i < First ? DigitProduct{}
                      : digit_product(value_(lane, i), IsSquare && i > First ? 2 * digit : digit);
        u64 const partial = sum(lane, i) + high + by_digit.low;
        u64 const q_high = by_q.high;
        by_q = digit_product(modulus_(lane, i), q);
        sum(lane, i - 1) = partial + q_high + by_q.low;
        high = by_digit.high;
      }
      sum(lane, kDigits - 1) = high + by_q.high;
    });
    lanes_.group_barrier();
    lanes_.each([&](Lane lane) { sum(lane, kDigits - 1) += received<1>(lane); });
  }

  /// value = sum; for base 2, times 2^window.
  CYCLOTOME_INLINE void take_value(Columns& sum) {
    if (wide_.cases.is_base_two()) {
      lanes_.each_value<kDigits>([&](Lane lane, int i) {
        sum(lane, i) = ((sum(lane, i) - kHalfDigit) << window_(lane)) + kHalfDigit;
      });
    }
    carry(sum);
    lanes_.each_value<kDigits>(
        [&](Lane lane, int i) { value_(lane, i) = digit_to_double(sum(lane, i), kHalfDigit); });
  }

  /// Leaves digits below 2^52. Columns may be negative. A third round is all but never needed.
  CYCLOTOME_INLINE void carry(Columns& sum) {
    device::PerLane<u64> out;
    for (;;) {
      lanes_.each([&](Lane lane) {
        i64 carried = 0;
        CYCLOTOME_UNROLL
        for (int i = 0; i < kDigits; ++i) {
          carried += static_cast<i64>(sum(lane, i));
          sum(lane, i) = carried & kDigitMask;
          carried >>= kDigitBits;
        }
        out(lane) = carried & (part(lane) == last_part() ? 0 : ~u64{0});
      });
      // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): every step runs the same lanes
      if (!lanes_.any([&](Lane lane) { return out(lane) != 0; })) return;
      lanes_.group_barrier();
      lanes_.each([&](Lane lane) { lanes_.write(kHandedOn + lane.index(), out(lane)); });
      lanes_.group_barrier();
      lanes_.each([&](Lane lane) { sum(lane, 0) += received<-1>(lane); });
      // Mostly the carry fits the first digit, and goes no further.
      if (!lanes_.any([&](Lane lane) { return sum(lane, 0) > kDigitMask; })) return;
    }
  }

  CYCLOTOME_INLINE void store(Columns& sum) {
    lanes_.each_value<kDigits>([&](Lane lane, int i) { sum(lane, i) -= kHalfDigit; });
    carry(sum);
    set_factor([&](Lane lane, int i) { return digit_to_double(sum(lane, i)); });
    int const limbs = wide_.cases.moduli.limbs;
    lanes_.each_in_turn([&](Lane lane) {
      if (own_row(lane) != row(lane)) return;
      for (int limb = part(lane); limb < limbs; limb += 1 << sharing_bits_) {
        u64 bits = 0;
        for (int i = 64 * limb / kDigitBits; i * kDigitBits < 64 * (limb + 1); ++i) {
          u64 const digit = field::double_to_digit(factor_digit(lane, i / kDigits, i % kDigits));
          int const place = i * kDigitBits - 64 * limb;
          bits |= place < 0 ? digit >> -place : digit << place;
        }
        wide_.cases.results[row(lane) * limbs + limb] = bits;
      }
    });
    lanes_.group_barrier();
  }

  Lanes& lanes_;
  WideCases const& wide_;
  i64 first_row_;
  int digits_;
  int sharing_bits_;
  bool has_whole_lanes_;
  Digits value_;  ///< below 4m
  Digits modulus_;
  device::PerLane<u64> inverse_;  ///< -1 / m mod 2^64
  device::PerLane<int> window_;
};

/// Each team takes many sets of rows, so that there are few tables.
struct WideKernel {
  static constexpr int kScratchBytes = 8 * SharedRows::kCells;
  static constexpr int kResidentTeams = 2;

  WideCases wide;

  CYCLOTOME_INLINE void operator()(Lanes& lanes) const {
    i64 const rows = wide.team_rows();
    for (i64 first = lanes.team() * rows; first < wide.cases.rows; first += wide.teams * rows)
      SharedRows(lanes, wide, first).run();
  }
};

}  // namespace

void run_wide(device::Space const& space, WideCases const& wide) {
  device::launch("cyclotome::modexp::wide", space, wide.teams, WideKernel{wide});
}

}  // namespace cyclotome::modexp
