// Montgomery's product, a digit of one factor at a time. Each lane keeps ten digits of the other
// factor, of the modulus and of the sum in registers. Columns of the sum have twelve spare bits, so
// carries wait until the product's end; until then only the lowest column leaves a lane.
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

constexpr int kDigits = WideCases::kLaneDigits;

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
        sharing_bits_(wide.sharing_bits()) {}

  CYCLOTOME_INLINE void run() {
    Cases const& cases = wide_.cases;
    load(modulus_, cases.moduli);
    lanes_.each_in_turn(
        [&](Lane lane) { inverse_(lane) = -field::word_inverse(cases.moduli[row(lane)].limb[0]); });
    int const length = exponent_length();
    int const width = cases.is_base_two() ? 1 : best_window(length, WideCases::kWidestWindow);
    load(value_, {cases.results, cases.moduli.limbs, cases.moduli.limbs});
    if (!cases.is_base_two()) {
      save_entry(0);
      load(value_, {wide_.base_forms, cases.moduli.limbs, cases.moduli.limbs});
      save_entry(1);
    }

    // One loop takes every kind of step, so that the product's code stands here once: the table's
    // entries, then for each window its squarings and its entry, and last the way out of the form.
    int entry = cases.is_base_two() ? 1 << width : 2;
    int place = (length + width - 1) / width * width;
    bool has_started = cases.is_base_two();
    for (bool is_last = false, needs_entry = false; !is_last;) {
      if (entry < 1 << width) {
        set_factor([&](Lane lane, int i) { return table(1, lane, i); });
      } else if (!has_started) {
        has_started = true;
        place = device::larger(place - width, 0);
        read_window(place, width);
        lanes_.each_value<kDigits>(
            [&](Lane lane, int i) { value_(lane, i) = table(window_(lane), lane, i); });
        continue;
      } else if (needs_entry) {
        needs_entry = false;
        if (!read_window(place, width)) continue;
        set_factor([&](Lane lane, int i) { return table(window_(lane), lane, i); });
      } else if (place > 0) {
        --place;
        needs_entry = !cases.is_base_two() && place % width == 0;
        set_factor([&](Lane lane, int i) { return value_(lane, i); });
        if (cases.is_base_two()) read_window(place, 1);
      } else {
        is_last = true;
        set_factor([&](Lane lane, int i) { return i == 0 && part(lane) == 0 ? 1.0 : 0.0; });
      }
      multiply(cases.is_base_two() && !is_last);
      if (entry < 1 << width) save_entry(entry++);
    }
    store();
  }

 private:
  using Digits = device::PerLane<double, kDigits>;
  /// A product adds two halves to each of two columns. Their biases are taken off in advance:
  /// column i of a lane lacks kFirstBias + i * kStepBias.
  static constexpr u64 kFirstBias = 2 * DigitProduct::kLowBias;
  static constexpr u64 kStepBias = kFirstBias + 2 * DigitProduct::kHighBias;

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
      CYCLOTOME_UNROLL
      for (int i = 0; i < kDigits; ++i) {
        digits(lane, i) = digit_to_double(
            column[row(lane)].bits((part(lane) * kDigits + i) * kDigitBits, kDigitBits));
      }
    });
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
    return own[(entry * kDigits + i) * kLanes + lane.index()];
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

  /// What the lane above, or below, has handed on; 0 at the row's end.
  template <int Direction>
  CYCLOTOME_INLINE u64 received(Lane lane) {
    bool const is_end = part(lane) == (Direction > 0 ? last_part() : 0);
    u64 const handed =
        lanes_.read<u64>(kHandedOn + lane.index() + (is_end ? 0 : Direction * stride()));
    return handed & (is_end ? 0 : ~u64{0});
  }

  /// value = value * factor / R, below 2m; and times 2^window if `doubles`.
  CYCLOTOME_INLINE void multiply(bool doubles) {
    device::PerLane<u64, kDigits> sum;
    lanes_.each_value<kDigits>(
        [&](Lane lane, int i) { sum(lane, i) = -kFirstBias - i * kStepBias; });
    CYCLOTOME_ROLLED
    for (int left = digits_, other_part = 0; left > 0; left -= kDigits, ++other_part) {
      CYCLOTOME_ROLLED
      for (int i = 0; i < device::smaller(left, kDigits); ++i) add_row(sum, other_part, i);
    }
    lanes_.each_value<kDigits>([&](Lane lane, int i) {
      sum(lane, i) = (sum(lane, i) + kFirstBias + i * kStepBias) << (doubles ? window_(lane) : 0);
    });
    carry(sum);
    lanes_.each_value<kDigits>(
        [&](Lane lane, int i) { value_(lane, i) = digit_to_double(sum(lane, i)); });
  }

  /// sum = (sum + value * digit + modulus * q) / 2^52, for the q that makes that exact. Over 79
  /// rows a column gathers less than 2^61.
  CYCLOTOME_INLINE void add_row(device::PerLane<u64, kDigits>& sum, int other_part, int place) {
    device::PerLane<u64> first_high;
    lanes_.each([&](Lane lane) {
      DigitProduct const product =
          digit_product(value_(lane, 0), factor_digit(lane, other_part, place));
      first_high(lane) = product.high;
      sum(lane, 0) += product.low;
      lanes_.write(kLowestColumns + lane.index(), sum(lane, 0));
    });
    lanes_.group_barrier();
    lanes_.each([&](Lane lane) {
      double const digit = factor_digit(lane, other_part, place);
      u64 const lowest = lanes_.read<u64>(kLowestColumns + holder(lane, 0));
      double const q =
          digit_to_double((lowest + DigitProduct::kLowBias) * inverse_(lane) & kDigitMask);
      DigitProduct by_q = digit_product(modulus_(lane, 0), q);
      u64 const leaving = sum(lane, 0) + by_q.low;
      lanes_.write(kHandedOn + lane.index(), leaving);
      // The row's lowest column is now a multiple of 2^52, and is only a carry.
      u64 high = first_high(lane) +
                 ((static_cast<i64>(leaving) >> kDigitBits) & (part(lane) == 0 ? ~u64{0} : 0));
      CYCLOTOME_UNROLL
      for (int i = 1; i < kDigits; ++i) {
        DigitProduct const by_digit = digit_product(value_(lane, i), digit);
        u64 const partial = sum(lane, i) + high + by_digit.low;
        u64 const q_high = by_q.high;
        by_q = digit_product(modulus_(lane, i), q);
        sum(lane, i - 1) = partial + q_high + by_q.low;
        high = by_digit.high;
      }
      sum(lane, kDigits - 1) = high + by_q.high - kDigits * kStepBias;
    });
    lanes_.group_barrier();
    lanes_.each([&](Lane lane) { sum(lane, kDigits - 1) += received<1>(lane); });
  }

  /// Leaves digits below 2^52. Columns may be negative. A third round is all but never needed.
  CYCLOTOME_INLINE void carry(device::PerLane<u64, kDigits>& sum) {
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

  CYCLOTOME_INLINE void store() {
    set_factor([&](Lane lane, int i) { return value_(lane, i); });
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
