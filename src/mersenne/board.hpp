// What teams that wait for one another share, and what the host reads after them.
#pragma once

#include "cyclotome/device/lanes.hpp"
#include "cyclotome/device/memory.hpp"
#include "cyclotome/field/integers.hpp"

namespace cyclotome::mersenne {

struct Ticket {
  int number;  ///< teams with lower numbers have started
  u32 tag;     ///< alternates from launch to launch
};

struct Board {
  /// Half a minute or so, far beyond a time slice or a debugger's slowness.
  static constexpr u64 kMaxPolls = device::kIsGpu ? u64{1} << 26 : u64{1} << 33;

  u32 next_ticket;  ///< twice the number, plus the last launch's tag
  i32 worst_margin;
  i32 timed_out;

  /// Each of a launch's `teams` draws once. The ticket passes through the given cell of scratch.
  CYCLOTOME_INLINE Ticket draw(device::Lanes& lanes, int teams, int cell) {
    lanes.once([&] {
      u32 const drawn = Kokkos::atomic_fetch_add(&next_ticket, 2U);
      if (drawn >> 1 == static_cast<u32>(teams - 1)) device::write_shared(&next_ticket, ~drawn & 1);
      lanes.write(cell, drawn);
    });
    lanes.team_barrier();
    u32 drawn = 0;
    lanes.each_in_turn([&](device::Lane /*lane*/) { drawn = lanes.read<u32>(cell); });
    return {static_cast<int>(drawn >> 1), ~drawn & 1};
  }

  /// Once any wait has timed out, all give up.
  template <class Ready>
  CYCLOTOME_INLINE void wait_until(Ready const& ready) {
    for (u64 polls = 0; !ready() && device::read_shared(&timed_out) == 0; ++polls) {
      if (polls == kMaxPolls) device::write_shared(&timed_out, 1);
    }
  }
};

}  // namespace cyclotome::mersenne
