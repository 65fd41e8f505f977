#include "cyclotome/device/ceilings.hpp"

#include "cyclotome/device/for_each.hpp"
#include "cyclotome/device/memory.hpp"

namespace cyclotome::device {
namespace {

constexpr int kRounds = 4096;

/// Each thread has enough independent chains to hide their latency.
template <class Value, int Count>
struct Chains {
  Array<Value> values;

  CYCLOTOME_INLINE void operator()(std::int64_t thread) const {
    Value chains[Count];
    for (int i = 0; i < Count; ++i) chains[i] = values(thread * Count + i);
    Value const factor = values(0);
    CYCLOTOME_ROLLED
    for (int round = 0; round < kRounds; ++round) {
      for (Value& value : chains) value = next(value, factor);
    }
    for (int i = 0; i < Count; ++i) values(thread * Count + i) = chains[i];
  }

  static CYCLOTOME_INLINE double next(double value, double factor) {
    return value * factor + factor;
  }
  static CYCLOTOME_INLINE std::uint64_t next(std::uint64_t value, std::uint64_t factor) {
    if constexpr (kIsGpu) return (value & 0xffffffff) * (factor & 0xffffffff) + value;
    __uint128_t const product = __uint128_t{value} * factor;
    return static_cast<std::uint64_t>(product) + static_cast<std::uint64_t>(product >> 64);
  }
};

struct Rewrite {
  double* values;

  CYCLOTOME_INLINE void operator()(std::int64_t i) const { values[i] += 1; }
};

template <class Kernel>
double repeated(std::uint64_t count, std::size_t threads, Kernel const& kernel) {
  for (std::uint64_t i = 0; i < count; ++i)
    for_each("cyclotome::device::ceiling", {}, static_cast<std::int64_t>(threads), kernel);
  Space().fence();
  return static_cast<double>(count * threads);
}

template <class Value, int Count>
Workout chains() {
  constexpr std::size_t kThreads = kIsGpu ? 1 << 20 : 64;
  Chains<Value, Count> const kernel{Array<Value>("cyclotome::device::chains", kThreads * Count)};
  return
      [kernel](std::uint64_t count) { return repeated(count, kThreads, kernel) * Count * kRounds; };
}

}  // namespace

Workout fp64_multiply_adds() { return chains<double, kIsGpu ? 16 : 128>(); }

Workout wide_multiply_adds() { return chains<std::uint64_t, kIsGpu ? 16 : 10>(); }

Workout rewritten_bytes(std::size_t bytes) {
  Array<double> const values("cyclotome::device::rewritten", bytes / sizeof(double));
  return [values](std::uint64_t count) {
    return repeated(count, values.size(), Rewrite{values.data()}) * sizeof(double);
  };
}

}  // namespace cyclotome::device
