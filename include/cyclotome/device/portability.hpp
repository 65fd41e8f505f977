// What lets one kernel source serve both a GPU and a CPU.
#pragma once

#include <Kokkos_Core.hpp>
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
#if defined(__CUDA_ARCH__)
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

/// Needs a bit to be set.
CYCLOTOME_INLINE int lowest_set_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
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
