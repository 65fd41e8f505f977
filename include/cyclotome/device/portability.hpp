// What lets one kernel source serve both a GPU and a CPU.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>
#include <utility>

// On a CPU a kernel is flattened as a whole, which forced inlining would hinder.
#ifdef __CUDACC__
#define CYCLOTOME_INLINE KOKKOS_FORCEINLINE_FUNCTION
#else
#define CYCLOTOME_INLINE KOKKOS_INLINE_FUNCTION
#endif
#define CYCLOTOME_CALLED KOKKOS_FUNCTION __attribute__((noinline))

// Register arrays stay in registers only if every loop that indexes them is unrolled.
#ifdef __CUDA_ARCH__
#define CYCLOTOME_UNROLL _Pragma("unroll")
#define CYCLOTOME_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define CYCLOTOME_UNROLL
#define CYCLOTOME_ROLLED
#else
#define CYCLOTOME_UNROLL _Pragma("GCC unroll 64")
#define CYCLOTOME_ROLLED _Pragma("GCC unroll 1")
#endif

namespace cyclotome::device {

using Space = Kokkos::DefaultExecutionSpace;

/// Whether this build runs its kernels on a GPU.
inline constexpr bool kIsGpu = !std::is_same_v<Space, Kokkos::DefaultHostExecutionSpace>;

#ifndef KOKKOS_ENABLE_CUDA
static_assert(!kIsGpu, "cyclotome's lanes know CUDA and the host back ends, and no other");
#endif

// std::min and std::max take references, which keeps a CPU's lanes from vectorising.
template <class T>
CYCLOTOME_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
CYCLOTOME_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

/// The number of bits up to the highest that is set.
CYCLOTOME_INLINE int bit_length(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(bits);
#else
  return bits == 0 ? 0 : 64 - __builtin_clzll(bits);
#endif
}

/// The low `count` bits, up to 31, in reverse order.
CYCLOTOME_INLINE unsigned reversed_bits(unsigned bits, int count) {
#ifdef __CUDA_ARCH__
  bits = __brev(bits);
#else
  bits = __builtin_bswap32(bits);
  bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
  bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
  bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
#endif
  return bits >> 1 >> (31 - count);
}

/// Calls f(0) ... f(Count - 1), each index as a compile-time constant.
template <int Count, int First = 0, class F>
CYCLOTOME_INLINE constexpr void unrolled(F const& f) {
  if constexpr (First < Count) {
    f(std::integral_constant<int, First>{});
    unrolled<Count, First + 1>(f);
  }
}

}  // namespace cyclotome::device
