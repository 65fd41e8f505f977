#pragma once

#include <cstdint>

#include "cyclotome/device/portability.hpp"

namespace cyclotome::device {

/// Queues body(i) for each i below `count`, for kernels whose threads share nothing.
template <class Body>
void for_each(char const* label, Space const& space, std::int64_t count, Body const& body) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for(label, Policy(space, 0, count), body);
}

}  // namespace cyclotome::device
