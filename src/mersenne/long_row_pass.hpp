// The row pass of the longest transforms, with a middle step before and after it.
//
// All three steps keep within a block of rows, so one launch takes each block through them while it
// is in the cache. A team does a tile of each step, in three neighbouring blocks. It takes them by
// ticket, and waits only for teams with lower tickets, which have started.
#pragma once

#include "cyclotome/device/launch.hpp"
#include "mersenne/board.hpp"
#include "mersenne/middle_step.hpp"
#include "mersenne/row_pass.hpp"

namespace cyclotome::mersenne {

template <class Scalar>
struct LongRowPass {
  using Order = RowOrder<Scalar>;
  static constexpr int kScratchBytes = RowPass<Scalar>::kScratchBytes + 16;
  static constexpr int kResidentTeams = RowPass<Scalar>::kResidentTeams;

  RowPass<Scalar> rows;
  MiddleStep<Scalar> middle;
  Board* board;
  u32* finished;     ///< [block][step]: tiles, over all launches
  u32 launches = 0;  ///< with this one

  [[nodiscard]] CYCLOTOME_INLINE int teams_for(Order const& /*order*/) const {
    return rows.teams + (2 << middle.block_log);
  }

  CYCLOTOME_INLINE void operator()(Lanes& lanes, Order const& order) const {
    int tile = board->draw(lanes, teams_for(order), RowPass<Scalar>::kScratchBytes / 4).number;
    if (tile < rows.teams) {
      middle.template run<Direction::forward>(lanes, tile);
      announce(lanes, tile, 0);
    }
    tile -= 1 << middle.block_log;
    if (tile >= 0 && tile < rows.teams) {
      await(lanes, tile, 0);
      device::run_as_team(lanes, tile, rows, order);
      announce(lanes, tile, 1);
    }
    tile -= 1 << middle.block_log;
    if (tile >= 0 && order.mode != RowMode::keep_spectrum) {
      await(lanes, tile, 1);
      middle.template run<Direction::inverse>(lanes, tile);
    }
  }

 private:
  [[nodiscard]] CYCLOTOME_INLINE u32* count_of(int tile, int step) const {
    return finished + 2 * (tile >> middle.block_log) + step;
  }

  CYCLOTOME_INLINE void announce(Lanes& lanes, int tile, int step) const {
    lanes.team_barrier();
    lanes.once([&] {
      Kokkos::memory_fence();
      Kokkos::atomic_add(count_of(tile, step), 1U);
    });
  }

  CYCLOTOME_INLINE void await(Lanes& lanes, int tile, int step) const {
    lanes.once([&] {
      board->wait_until([&] {
        return device::read_shared(count_of(tile, step)) == launches << middle.block_log;
      });
      Kokkos::memory_fence();
    });
    lanes.team_barrier();
    lanes.forget(rows.zero);
  }
};

}  // namespace cyclotome::mersenne
