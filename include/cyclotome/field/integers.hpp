#pragma once

#include <cstdint>

namespace cyclotome {

using i32 = std::int32_t;
using i64 = std::int64_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using u128 = __uint128_t;

}  // namespace cyclotome
