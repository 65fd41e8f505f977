// Odd moduli of more than 256 bits: up to eight lanes share a row.
#pragma once

#include "cyclotome/device/lanes.hpp"
#include "cyclotome/field/double_digits.hpp"
#include "modexp/cases.hpp"

namespace cyclotome::modexp {

struct WideCases {
  static constexpr int kLaneDigits = 10;
  static constexpr int kWidestWindow = 5;
  /// Doubles in one team's table.
  static constexpr int kTableSize = (kLaneDigits * device::kLanes) << kWidestWindow;

  /// Its results start as the forms of 1, and end as the powers, but for m in place of 0.
  Cases cases;
  u64 const* base_forms;  ///< shaped as the results
  double* tables;
  int teams;

  /// R is 2^(52 * digits), and at least 16 m: no product then needs a correction. Squarings
  /// save about a quarter of the work, but take whole lanes' digits; R grows where that pays.
  [[nodiscard]] CYCLOTOME_INLINE int digits() const {
    int const fewest = (64 * cases.moduli.limbs + 4 + field::kDigitBits - 1) / field::kDigitBits;
    int const whole = (fewest + kLaneDigits - 1) / kLaneDigits * kLaneDigits;
    return 4 * whole <= 5 * fewest ? whole : fewest;
  }
  /// 2^this lanes share a row.
  [[nodiscard]] CYCLOTOME_INLINE int sharing_bits() const {
    return device::bit_length((digits() - 1) / kLaneDigits);
  }
  [[nodiscard]] CYCLOTOME_INLINE int team_rows() const { return device::kLanes >> sharing_bits(); }
};

void run_wide(device::Space const& space, WideCases const& wide);

}  // namespace cyclotome::modexp
