// A team of 256 lanes, in 16 groups of 16. On a GPU a lane is a thread and its values are
// registers. On a CPU one thread loops over the lanes, a group to a vector, so CPU tests run the
// GPU's index arithmetic.
#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include "cyclotome/device/portability.hpp"
#include "cyclotome/device/race_detector.hpp"

#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define CYCLOTOME_INDEPENDENT_LANES _Pragma("GCC ivdep") CYCLOTOME_ROLLED
#else
#define CYCLOTOME_INDEPENDENT_LANES
#endif

#ifdef CYCLOTOME_CHECK_RACES
#define CYCLOTOME_TELL_DETECTOR(call) detector_->call
#else
#define CYCLOTOME_TELL_DETECTOR(call)
#endif

namespace cyclotome::device {

/// Whether scratch is laid out and shared as on a GPU, at a cost to a CPU's speed.
#ifdef CYCLOTOME_CHECK_RACES
inline constexpr bool kGpuScratch = true;
#else
inline constexpr bool kGpuScratch = kIsGpu;
#endif

/// Data-centre cards since Ampere have 164 KiB of scratch a multiprocessor, and 40 MiB of cache, or
/// more.
#if defined(KOKKOS_ARCH_AMPERE80) || defined(KOKKOS_ARCH_HOPPER90) || \
    defined(KOKKOS_ARCH_BLACKWELL100)
inline constexpr bool kIsRoomy = true;
#else
inline constexpr bool kIsRoomy = false;
#endif

/// A team's share, where two are on a multiprocessor.
inline constexpr int kMaxScratchBytes = (kIsRoomy ? 80 : 40) * 1024;

inline constexpr int kGroupSize = 16;
inline constexpr int kGroups = 16;
inline constexpr int kLanes = kGroups * kGroupSize;

struct Lane {
  int group;
  int member;
  [[nodiscard]] CYCLOTOME_INLINE int index() const { return group * kGroupSize + member; }
};

/// Values that each lane keeps to itself from one step to the next.
template <class T, int Count = 1>
class PerLane {
 public:
  CYCLOTOME_INLINE T& operator()(Lane lane, int i = 0) {
    return values_[row(lane)][i][column(lane)];
  }
  CYCLOTOME_INLINE T const& operator()(Lane lane, int i = 0) const {
    return values_[row(lane)][i][column(lane)];
  }

 private:
#ifdef __CUDA_ARCH__
  static CYCLOTOME_INLINE int row(Lane /*lane*/) { return 0; }
  static CYCLOTOME_INLINE int column(Lane /*lane*/) { return 0; }
  // Left undefined, values that only some groups set would hold registers from the kernel's start.
  T values_[1][Count][1]{};
#else
  static CYCLOTOME_INLINE int row(Lane lane) { return lane.group; }
  static CYCLOTOME_INLINE int column(Lane lane) { return lane.member; }
  alignas(64) T values_[kGroups][Count][kGroupSize];
#endif
};

/// One team at work: its lanes, its barriers and its scratch memory.
class Lanes {
 public:
  CYCLOTOME_INLINE Lanes(int team, int thread, std::byte* scratch, RaceDetector* detector)
      : team_(team), thread_(thread), scratch_(scratch), detector_(detector) {}

  [[nodiscard]] CYCLOTOME_INLINE int team() const { return team_; }
  [[nodiscard]] CYCLOTOME_INLINE Lanes as_team(int team) const {
    return {team, thread_, scratch_, detector_};
  }

  /// Lets a CPU leave out the groups that lie beyond so many lanes, in all later steps. Idle warps
  /// cost a GPU nothing, so it runs them all.
  CYCLOTOME_INLINE void need_only(int count) {
    if constexpr (!kGpuScratch) groups_ = (count + kGroupSize - 1) / kGroupSize;
  }

  /// Runs f(), whose steps only the first `Groups` groups take, and which holds no barrier. One
  /// branch around many steps spares a GPU the registers for what idle lanes would hold.
  template <int Groups, class F>
  CYCLOTOME_INLINE void among(F const& f) {
#ifdef __CUDA_ARCH__
    each_in_turn<Groups>([&](Lane /*lane*/) { f(); });
#else
    int const all = std::exchange(groups_, Groups);
    f();
    groups_ = all;
#endif
  }

  /// Runs f() on the first lane alone.
  template <class F>
  CYCLOTOME_INLINE void once(F const& f) {
#ifdef __CUDA_ARCH__
    if (thread_ == 0) f();
#else
    share(0, 1, [&](int /*first*/) { f(); });
#endif
  }

  /// Runs f(lane) on the first `Groups` groups. No lane may touch what another writes.
  template <int Groups = kGroups, class F>
  CYCLOTOME_INLINE void each(F const& f) {
#ifdef __CUDA_ARCH__
    each_in_turn<Groups>(f);
#else
    int const groups = smaller(Groups, groups_);
    CYCLOTOME_ROLLED
    for (int group = 0; group < groups; ++group) {
      CYCLOTOME_INDEPENDENT_LANES
      for (int member = 0; member < kGroupSize; ++member) {
        CYCLOTOME_TELL_DETECTOR(enter_lane(group, member));
        f(Lane{group, member});
      }
    }
#endif
  }

  /// As `each`, for steps that use atomics: a CPU does not vectorise these.
  template <int Groups = kGroups, class F>
  CYCLOTOME_INLINE void each_in_turn(F const& f) {
#ifdef __CUDA_ARCH__
    Lane const lane{thread_ >> 4 & (kGroups - 1), thread_ & (kGroupSize - 1)};
    if (lane.group < Groups) f(lane);
#else
    share(0, smaller(Groups, groups_) * kGroupSize,
          [&](int i) { f(Lane{i >> 4, i & (kGroupSize - 1)}); });
#endif
  }

  /// Runs f(lane, i) for each i < Count. A CPU takes all lanes for each i, which walks through
  /// strided memory in order and keeps the code short.
  template <int Count, int Groups = kGroups, class F>
  CYCLOTOME_INLINE void each_value(F const& f) {
#ifdef __CUDA_ARCH__
    each<Groups>([&](Lane lane) {
      CYCLOTOME_UNROLL
      for (int i = 0; i < Count; ++i) f(lane, i);
    });
#else
    CYCLOTOME_ROLLED
    for (int i = 0; i < Count; ++i) each<Groups>([&](Lane lane) { f(lane, i); });
#endif
  }

  /// Runs f(i) for each i in [begin, end), dealt out among the lanes.
  template <class F>
  CYCLOTOME_INLINE void share(int begin, int end, F const& f) {
#ifdef __CUDA_ARCH__
    for (int i = begin + thread_; i < end; i += kLanes) f(i);
#else
    for (int i = begin; i < end; ++i) {
      CYCLOTOME_TELL_DETECTOR(
          enter_lane((i - begin) / kGroupSize % kGroups, (i - begin) % kGroupSize));
      f(i);
    }
#endif
  }

  /// Runs f(lane) in turn, and tells whether it held for any of the lanes that move in step with
  /// the caller: a warp on a GPU, the team on a CPU. A loop on this must hold no team barrier.
  template <class F>
  CYCLOTOME_INLINE bool any(F const& f) {
    bool held = false;
    each_in_turn([&](Lane lane) { held |= f(lane); });
#ifdef __CUDA_ARCH__
    held = __any_sync(~0U, held);
#endif
    return held;
  }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): they tell the detector
  CYCLOTOME_INLINE void team_barrier() {
#ifdef __CUDA_ARCH__
    __syncthreads();  // Kokkos's own barrier branches on the block's shape at run time.
#else
    CYCLOTOME_TELL_DETECTOR(team_barrier());
    std::atomic_signal_fence(std::memory_order_seq_cst);  // scratch may change its type here
#endif
  }

  /// Orders the lanes within each group, and no others. Nearly free: a group is half a warp.
  CYCLOTOME_INLINE void group_barrier() {
#ifdef __CUDA_ARCH__
    __syncwarp();
#else
    CYCLOTOME_TELL_DETECTOR(group_barrier());
#endif
  }
  // NOLINTEND(readability-convert-member-functions-to-static)

  /// Given a zero that the compiler cannot see, later steps work out their addresses again.
  /// Otherwise nvcc keeps those of a kernel's first half for its second, and spills.
  CYCLOTOME_INLINE void forget(int opaque_zero) { thread_ += opaque_zero; }

  // Scratch, seen as an array of T.
  template <class T>
  CYCLOTOME_INLINE T read(int i) {
    return *cell<T>(i, Access::read);
  }
  template <class T>
  CYCLOTOME_INLINE void write(int i, T value) {
    *cell<T>(i, Access::write) = value;
  }
  /// The same by offsets in bytes, where a table holds them.
  template <class T>
  CYCLOTOME_INLINE T read_at(unsigned offset) {
    CYCLOTOME_TELL_DETECTOR(record(Access::read, offset, sizeof(T)));
    return *reinterpret_cast<T*>(scratch_ + offset);
  }
  template <class T>
  CYCLOTOME_INLINE void write_at(unsigned offset, T value) {
    CYCLOTOME_TELL_DETECTOR(record(Access::write, offset, sizeof(T)));
    *reinterpret_cast<T*>(scratch_ + offset) = value;
  }
  CYCLOTOME_INLINE void clear_bits(int i, unsigned bits) {
#ifdef __CUDA_ARCH__
    atomicAnd(cell<unsigned>(i, Access::atomic), ~bits);
#else
    *cell<unsigned>(i, Access::atomic) &= ~bits;
#endif
  }
  CYCLOTOME_INLINE unsigned fetch_and_increment(int i) {
#ifdef __CUDA_ARCH__
    return atomicAdd(cell<unsigned>(i, Access::atomic), 1U);
#else
    return (*cell<unsigned>(i, Access::atomic))++;
#endif
  }

 private:
  template <class T>
  CYCLOTOME_INLINE T* cell(int i, [[maybe_unused]] Access access) {
    CYCLOTOME_TELL_DETECTOR(record(access, i * sizeof(T), sizeof(T)));
    return reinterpret_cast<T*>(scratch_) + i;
  }

  int team_;
  int thread_;
  int groups_ = kGroups;
  std::byte* scratch_;
  [[maybe_unused]] RaceDetector* detector_;
};

}  // namespace cyclotome::device
