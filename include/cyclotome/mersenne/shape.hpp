// The transform lengths, and the exponents that each can take.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::mersenne {

/// `direct` is GMP on the host, for exponents too small for a transform.
enum class Transform { direct, fp64, ntt };

std::string_view name_of(Transform transform);

/// Both transforms reach this exponent, and have one more length to move to.
inline constexpr u32 kMaxTestExponent = 1'300'000'000;

/// Carries cross at most four words, so words must be this wide.
inline constexpr int kMinBitsPerWord = 4;

/// A squaring is trusted while every coefficient stays this near its integer (FP64), or within
/// this fraction of the modulus (NTT). Past one half it would be taken for another.
inline constexpr double kMarginLimit = 0.44;

/// How a transform's points, of two words each, are laid out: a matrix of `rows()` x `width()`.
struct Shape {
  static constexpr int kMiddleRadix = 16;

  Transform transform;
  int radix;  ///< the column pass's outer radix, 9 to 16
  int scale;  ///< there are radix * 2^(10 + scale) points

  /// Two passes end at 2048 x 2048 points. Longer transforms have a third dimension between them.
  [[nodiscard]] bool has_middle_pass() const { return scale > 8; }
  [[nodiscard]] int row_log() const {
    return has_middle_pass() ? scale - 8 : scale < 4 ? scale : 4;
  }
  [[nodiscard]] int column_log() const { return has_middle_pass() ? 4 : scale - row_log(); }

  [[nodiscard]] int width() const { return 128 << row_log(); }
  /// The length of the column pass's transforms.
  [[nodiscard]] int height() const { return 8 * radix << column_log(); }
  [[nodiscard]] int rows() const { return points() / width(); }
  [[nodiscard]] int points() const { return radix << (10 + scale); }
  [[nodiscard]] int words() const { return 2 * points(); }

  [[nodiscard]] u32 min_exponent() const { return kMinBitsPerWord * words(); }
  /// The largest exponent whose whole test is likely to stay within the margin.
  [[nodiscard]] u32 max_exponent() const;
};

/// Every length of `fp64` or `ntt`, ascending.
std::vector<Shape> shapes(Transform transform);

/// The shortest shape of more than `longer_than` words that takes the exponent, if any does.
std::optional<Shape> shape_for(u32 exponent, Transform transform, int longer_than = 0);

}  // namespace cyclotome::mersenne
