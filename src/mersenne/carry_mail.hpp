// How the column pass hands carries from one tile to the next within a launch.
//
// A tile's outgoing carries do not depend on its incoming ones, so a team waits one step, not in a
// chain. Teams take tiles by ticket, so the one waited for has always started. Tile 0 runs twice:
// first only to send, and last to receive, from the last tile's previous row.
#pragma once

#include <algorithm>
#include <bit>

#include "mersenne/board.hpp"
#include "mersenne/matrix.hpp"

namespace cyclotome::mersenne {

struct CarryMail {
  /// Tickets take these in turn, so that letters never leave the cache. A team that finds its slot
  /// still in use waits, which is rare unless the device holds twice as many teams. The last ticket
  /// has one more to itself.
  static constexpr int kSlotLog = 8;
  static constexpr int kSlots = 1 << kSlotLog;

  i64* boxes;     ///< [slot][t][lane]: a carry, and in the lowest bit the parity of the slot's uses
  u32* receipts;  ///< [ticket]: the tag of the last launch in which its team was done with the mail
  Board* board;
  int tiles;

  static CarryMail make(int tiles, Board* board, device::Arena& arena) {
    std::size_t const slots = std::min(tiles, kSlots) + 1;
    return {arena.zeros<i64>("cyclotome::mersenne::carries", slots * kInnerRadix * device::kLanes),
            arena.zeros<u32>("cyclotome::mersenne::receipts", tiles + 1), board, tiles};
  }

  /// Whether the slot's last letters were read, and for the last ticket whether tile 0 was too.
  [[nodiscard]] CYCLOTOME_INLINE bool may_send(Ticket ticket) const {
    auto const is_stale = [&](int number) {
      return device::read_shared(receipts + device::larger(number, 0)) ^ ticket.tag;
    };
    int const last_sender = ticket.number - kSlots;
    int const last_reader = ticket.number == tiles ? last_sender : last_sender + 1;
    return ticket.number < ring_size() || (is_stale(last_sender) | is_stale(last_reader)) == 0;
  }

  /// `is_free` is what `may_send` gave earlier, so that the answer's delay is hidden.
  template <class Carry>
  CYCLOTOME_INLINE void send(Lanes& lanes, Ticket ticket, bool is_free,
                             device::PerLane<Carry, kInnerRadix> const& carries) const {
    lanes.each_in_turn([&](Lane lane) {
      if (!is_free) board->wait_until([&] { return may_send(ticket); });
      i64* const box = box_of(ticket.number, lane);
      u32 const parity = parity_of(ticket.number, ticket.tag);
      CYCLOTOME_UNROLL
      for (int t = 0; t < kInnerRadix; ++t)
        device::write_shared(box + t * device::kLanes, letter_of(carries(lane, t)) | parity);
    });
  }

  /// The carry into a run of words comes from the run on its left: the previous line's, in this
  /// tile or the one before. Row r is that of lane.group + Radix * (m + M * t).
  template <int Radix, class Carry>
  CYCLOTOME_INLINE void receive(Lanes& lanes, Ticket ticket, ntt::MiddleRadix radix,
                                device::PerLane<Carry, kInnerRadix>& carries) const {
    lanes.each_in_turn([&](Lane lane) {
      bool const is_leftmost = lane.member < radix.size();
      int const number = is_leftmost ? ticket.number - 1 : ticket.number;
      Lane sender{lane.group, (lane.member - radix.size()) & (kAxis - 1)};
      int t_back = 0;
      if (ticket.number == tiles && is_leftmost && --sender.group < 0) {
        sender = {Radix - 1, lane.member > 0 ? sender.member - 1 : kAxis - 1};
        t_back = static_cast<int>(lane.member == 0);
      }
      i64 const* const box = box_of(number, sender);
      i64 const* const shifted = device::as_base(box - t_back * device::kLanes);
      i64 const* const first = box + t_back * (kInnerRadix - 1) * device::kLanes;
      u32 const parity = parity_of(number, ticket.tag);
      board->wait_until([&] {
        u32 stale = 0;
        CYCLOTOME_UNROLL
        for (int t = 0; t < kInnerRadix; ++t) {
          i64 const letter = device::read_shared(t == 0 ? first : shifted + t * device::kLanes);
          stale |= static_cast<u32>(letter) ^ parity;
          open(letter, carries(lane, t));
        }
        return (stale & 1) == 0;
      });
    });
  }

  /// A team barrier must stand between this and the team's last use of the mail.
  CYCLOTOME_INLINE void acknowledge(Lanes& lanes, Ticket ticket) const {
    lanes.once([&] { device::write_shared(receipts + ticket.number, ticket.tag); });
  }

  CYCLOTOME_INLINE void report(Lanes& lanes, device::PerLane<i32> const& worst) const {
    lanes.each_in_turn([&](Lane lane) {
      if (worst(lane) > device::read_shared(&board->worst_margin))
        Kokkos::atomic_fetch_max(&board->worst_margin, worst(lane));
    });
  }

 private:
  [[nodiscard]] CYCLOTOME_INLINE int ring_size() const {
    return device::smaller(tiles, int{kSlots});
  }
  [[nodiscard]] CYCLOTOME_INLINE i64* box_of(int number, Lane lane) const {
    int const slot = number == tiles ? ring_size() : number & (kSlots - 1);
    return device::as_base(boxes + (slot * kInnerRadix * device::kLanes + lane.index()));
  }
  /// A launch uses a slot once, or an even number of times, since `tiles` is a power of two.
  [[nodiscard]] CYCLOTOME_INLINE u32 parity_of(int number, u32 tag) const {
    return number == tiles || tiles <= kSlots ? tag : ~number >> kSlotLog & 1;
  }

  static CYCLOTOME_INLINE i64 letter_of(i64 carry) { return carry << 1; }
  /// The lowest bit of a whole number below 2^52 is clear.
  static CYCLOTOME_INLINE i64 letter_of(double carry) { return std::bit_cast<i64>(carry) & ~1; }
  static CYCLOTOME_INLINE void open(i64 letter, i64& carry) { carry = letter >> 1; }
  static CYCLOTOME_INLINE void open(i64 letter, double& carry) {
    carry = std::bit_cast<double>(letter & ~1);
  }
};

}  // namespace cyclotome::mersenne
