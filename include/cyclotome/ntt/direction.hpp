#pragma once

namespace cyclotome::ntt {

enum class Direction { forward, inverse };

template <Direction D>
inline constexpr Direction kOpposite =
    D == Direction::forward ? Direction::inverse : Direction::forward;

}  // namespace cyclotome::ntt
