// How the column pass hands carries from one tile to the next within a launch.
//
// A tile's outgoing carries do not depend on its incoming ones, so a team waits one step, not in a
// chain. Teams take tiles by ticket, so the one waited for has always started. Tile 0 runs twice:
// first only to send, and last only to receive, from the last tile's previous row.
#pragma once

#include "mersenne/matrix.hpp"

namespace cyclotome::mersenne {

struct Ticket {
  int number;  ///< from 0 to the number of tiles, inclusive
  u32 tag;     ///< alternates from launch to launch, and tells new letters from old
};

struct CarryMail {
  /// What the host reads after a launch, and what launches keep between them.
  struct Board {
    u32 next_ticket;  ///< twice the number, plus the last launch's tag
    i32 worst_margin;
    i32 timed_out;
  };

  /// Half a minute or so, far beyond a time slice or a debugger's slowness.
  static constexpr u64 kMaxPolls = device::kIsGpu ? u64{1} << 26 : u64{1} << 33;

  i64* boxes;  ///< [tile][t][lane]: twice the carry, plus the tag
  Board* board;
  int tiles;

  /// Passes the ticket through the given cell of scratch.
  CYCLOTOME_INLINE Ticket draw(Lanes& lanes, int cell) const {
    lanes.share(0, 1, [&](int /*first*/) {
      u32 const drawn = Kokkos::atomic_fetch_add(&board->next_ticket, 2U);
      if (drawn >> 1 == static_cast<u32>(tiles))
        device::write_shared(&board->next_ticket, ~drawn & 1);
      lanes.write(cell, drawn);
    });
    lanes.team_barrier();
    u32 drawn = 0;
    lanes.each_in_turn([&](Lane /*lane*/) { drawn = lanes.read<u32>(cell); });
    return {static_cast<int>(drawn >> 1), ~drawn & 1};
  }

  template <int Radix>
  CYCLOTOME_INLINE void send(Lanes& lanes, Ticket ticket,
                             device::PerLane<i64, kInnerRadix> const& carries) const {
    if (ticket.number == tiles) return;
    lanes.each_in_turn<Radix>([&](Lane lane) {
      CYCLOTOME_UNROLL
      for (int t = 0; t < kInnerRadix; ++t) {
        device::write_shared(box(ticket.number, t, lane), carries(lane, t) << 1 | ticket.tag);
      }
    });
  }

  /// The carry into a run of words comes from the run on its left: the previous line's, in this
  /// tile or the one before. Row r is that of lane.group + Radix * (m + M * t).
  template <int Radix>
  CYCLOTOME_INLINE void receive(Lanes& lanes, Ticket ticket, ntt::MiddleRadix radix,
                                device::PerLane<i64, kInnerRadix>& carries) const {
    bool const is_last = ticket.number == tiles;
    lanes.each_in_turn<Radix>([&](Lane lane) {
      bool const is_leftmost = lane.member < radix.size();
      int const tile = is_leftmost ? ticket.number - 1 : is_last ? 0 : ticket.number;
      Lane sender{lane.group, (lane.member - radix.size()) & (kAxis - 1)};
      int t_back = 0;
      if (is_last && is_leftmost && --sender.group < 0) {
        sender = {Radix - 1, lane.member > 0 ? sender.member - 1 : kAxis - 1};
        t_back = static_cast<int>(lane.member == 0);
      }
      // Tile 0 may be overwritten only once its first team has read it.
      i64 const* const first_reader = box(0, 0, lane);
      u64 polls = 0;
      for (bool ready = false; !ready && polls < kMaxPolls; ++polls) {
        i64 stale = is_last ? device::read_shared(first_reader) ^ ticket.tag : 0;
        CYCLOTOME_UNROLL
        for (int t = 0; t < kInnerRadix; ++t) {
          i64 const letter =
              device::read_shared(box(tile, (t - t_back) & (kInnerRadix - 1), sender));
          stale |= letter ^ ticket.tag;
          carries(lane, t) = letter >> 1;
        }
        ready = (stale & 1) == 0 || device::read_shared(&board->timed_out) != 0;
      }
      if (polls == kMaxPolls) device::write_shared(&board->timed_out, 1);
    });
  }

  template <int Radix>
  CYCLOTOME_INLINE void report(Lanes& lanes, device::PerLane<i32> const& worst) const {
    lanes.each_in_turn<Radix>([&](Lane lane) {
      if (worst(lane) > device::read_shared(&board->worst_margin))
        Kokkos::atomic_fetch_max(&board->worst_margin, worst(lane));
    });
  }

 private:
  [[nodiscard]] CYCLOTOME_INLINE i64* box(int tile, int t, Lane lane) const {
    return boxes + ((tile * kInnerRadix + t) * device::kLanes + lane.index());
  }
};

}  // namespace cyclotome::mersenne
