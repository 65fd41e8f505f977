// Queues a kernel that is written for a team of lanes.
//
// A kernel states its `kScratchBytes`, and its `kResidentTeams`: how many teams must fit a
// multiprocessor's registers at once. What changes from one launch to the next may stand apart, in
// an `Order`; such a kernel also tells its `teams_for(order)`.
#pragma once

#include <algorithm>
#include <vector>

#include "cyclotome/device/cuda_launch.hpp"
#include "cyclotome/device/lanes.hpp"
#include "cyclotome/device/memory.hpp"

// A CPU has one copy of each kernel, however it is launched.
#if defined(__CUDACC__) || defined(CYCLOTOME_CHECK_RACES)
#define CYCLOTOME_WHOLE_KERNEL CYCLOTOME_INLINE
#else
#define CYCLOTOME_WHOLE_KERNEL [[gnu::flatten, gnu::noinline]]
#endif

namespace cyclotome::device {
namespace detail {

template <class Kernel, class... Order>
CYCLOTOME_WHOLE_KERNEL void run_team(int team, int thread, Kernel const& kernel,
                                     Order const&... order) {
  static_assert(Kernel::kScratchBytes <= kMaxScratchBytes);
#ifdef __CUDA_ARCH__
  extern __shared__ __align__(16) std::byte scratch[];
#else
  alignas(64) std::byte scratch[Kernel::kScratchBytes];
#endif
#ifdef CYCLOTOME_CHECK_RACES
  RaceDetector detector(Kernel::kScratchBytes);
  Lanes lanes(team, thread, scratch, &detector);
#else
  Lanes lanes(team, thread, scratch, nullptr);
#endif
  kernel(lanes, order...);
}

template <class Kernel>
struct Alone {
  Kernel kernel;

  CYCLOTOME_INLINE void run(int team, int thread) const { run_team(team, thread, kernel); }
};

template <class Kernel>
struct Ordered {
  Kernel kernel;
  Kernel::Order order;

  CYCLOTOME_INLINE void run(int team, int thread) const { run_team(team, thread, kernel, order); }
};

template <class Kernel>
struct Several {
  Kernel const* kernels;
  Kernel::Order const* orders;
  int teams_each;

  CYCLOTOME_INLINE void run(int team, int thread) const {
    int const owner = team / teams_each;
    int const number = team % teams_each;
    if (number < kernels[owner].teams_for(orders[owner]))
      run_team(number, thread, kernels[owner], orders[owner]);
  }
};

template <template <class> class Body, class Kernel>
void queue(char const* label, Space const& space, int teams, Body<Kernel> const& body) {
  if (teams == 0) return;
#ifdef KOKKOS_ENABLE_CUDA
  launch_on_stream<Kernel::kScratchBytes, Kernel::kResidentTeams>(label, space, teams, body);
#else
  using Policy = Kokkos::TeamPolicy<Space>;
  Kokkos::parallel_for(label, Policy(space, teams, 1),
                       [&](Policy::member_type const& team) { body.run(team.league_rank(), 0); });
#endif
}

}  // namespace detail

/// Queues kernel(lanes) for each of `teams` teams.
template <class Kernel>
void launch(char const* label, Space const& space, int teams, Kernel const& kernel) {
  detail::queue(label, space, teams, detail::Alone<Kernel>{kernel});
}

/// Queues kernel(lanes, order) for each of the order's teams.
template <class Kernel>
void launch(char const* label, Space const& space, Kernel const& kernel,
            typename Kernel::Order const& order) {
  detail::queue(label, space, kernel.teams_for(order), detail::Ordered<Kernel>{kernel, order});
}

/// Within one kernel, does the work of a team of another, which may use the same scratch.
template <class Kernel>
CYCLOTOME_INLINE void run_as_team(Lanes const& lanes, int team, Kernel const& kernel,
                                  typename Kernel::Order const& order) {
  if constexpr (kGpuScratch) {
    Lanes renumbered = lanes.as_team(team);
    kernel(renumbered, order);
  } else {
    detail::run_team(team, 0, kernel, order);
  }
}

/// Several kernels of one type that share each launch, since none would fill the device alone.
template <class Kernel>
class Abreast {
 public:
  using Order = Kernel::Order;

  /// `orders` is [step][kernel]. Both lists go into `memory`, which is replaced if too short.
  Abreast(Space const& space, std::vector<Kernel> const& kernels, std::vector<Order> const& orders,
          Array<char>& memory)
      : space_(space), count_(static_cast<int>(kernels.size())), teams_(orders.size() / count_) {
    static_assert(alignof(Kernel) >= alignof(Order));
    std::size_t const bytes = kernels.size() * sizeof(Kernel) + orders.size() * sizeof(Order);
    kernels_ =
        reinterpret_cast<Kernel*>(at_least(space, memory, "cyclotome::device::abreast", bytes));
    orders_ = reinterpret_cast<Order*>(kernels_ + count_);
    upload(space, kernels, Array<Kernel>(kernels_, kernels.size()));
    upload(space, orders, Array<Order>(orders_, orders.size()));
    for (std::size_t i = 0; i < orders.size(); ++i)
      teams_[i / count_] = std::max(teams_[i / count_], kernels[i % count_].teams_for(orders[i]));
  }

  void launch(char const* label, std::size_t step) const {
    detail::queue(label, space_, count_ * teams_[step],
                  detail::Several<Kernel>{kernels_, orders_ + step * count_, teams_[step]});
  }

 private:
  Space space_;
  int count_;
  std::vector<int> teams_;  ///< the most that any kernel has in each step
  Kernel* kernels_;
  Order* orders_;
};

}  // namespace cyclotome::device
