#pragma once

namespace cyclotome::ntt {

enum class Direction { forward, inverse };

constexpr Direction opposite(Direction direction) {
  return direction == Direction::forward ? Direction::inverse : Direction::forward;
}

}  // namespace cyclotome::ntt
