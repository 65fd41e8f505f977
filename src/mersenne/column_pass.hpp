// The column pass: ends one squaring and starts the next. It inverts the columns' transforms in
// every field, joins or rounds the words, carries, weighs the digits, and transforms them again.
#pragma once

#include <algorithm>

#include "mersenne/carry_mail.hpp"
#include "mersenne/column_digits.hpp"
#include "mersenne/column_transform.hpp"

namespace cyclotome::mersenne {

enum class ColumnMode {
  idle,
  start,  ///< only the second half, from a residue's digits
  step,
  finish,  ///< only the first half, to a residue's digits
};

template <class Ring, class... Scalars>
struct ColumnPlan : ColumnTransform<Scalars>... {
  ColumnWeights<Ring> weights;
  CarryMail mail;
  ntt::MiddleRadix middle_radix;
  int zero = 0;
};

template <class Digit>
struct ColumnOrder {
  Digit* residue = nullptr;
  ColumnMode mode = ColumnMode::idle;
  int multiplier = 1;
  int addend_tile = -1;  ///< none
  int addend_word = 0;
  Digit addend = 0;
};

template <class Ring, int Radix, class... Scalars>
struct ColumnPass {
  static constexpr int kTileBytes = std::max({ntt::kTileScratchBytes<Scalars>...});
  static constexpr int kScratchBytes = kTileBytes + 16;
  static constexpr int kResidentTeams = 2;
  using Digits = ColumnDigits<Ring>;
  using Order = ColumnOrder<typename Ring::Digit>;

  ColumnPlan<Ring, Scalars...> plan;

  [[nodiscard]] CYCLOTOME_INLINE int teams_for(Order const& order) const {
    if (order.mode == ColumnMode::idle) return 0;
    return order.mode == ColumnMode::start ? plan.mail.tiles : plan.mail.tiles + 1;
  }

  CYCLOTOME_INLINE void operator()(Lanes& lanes, Order const& order) const {
    bool const starts = order.mode == ColumnMode::start;
    Ticket const ticket = starts ? Ticket{lanes.team(), 0}
                                 : plan.mail.board->draw(lanes, teams_for(order), kTileBytes / 4);
    int const tile = ticket.number == plan.mail.tiles ? 0 : ticket.number;
    Tiles tiles;
    if (!starts) {
      invert<Scalars...>(lanes, tile, tiles);
      if (device::kIsRoomy && tile + kTilesAhead < plan.mail.tiles)
        (field<Scalars>().template prefetch<Radix>(lanes, tile + kTilesAhead), ...);
    }
    lanes.among<Radix>([&] { carry(lanes, order, ticket, tile, tiles); });
    if (order.mode == ColumnMode::finish || (!starts && ticket.number == 0)) {
      lanes.team_barrier();
    } else {
      transform<Scalars...>(lanes, tile, tiles);
    }
    if (!starts) plan.mail.acknowledge(lanes, ticket);
  }

 private:
  struct Tiles : ntt::Tile<Scalars, Radix>... {};

  template <class Scalar>
  [[nodiscard]] CYCLOTOME_INLINE ColumnTransform<Scalar> const& field() const {
    return plan;
  }

  /// Fields lay scratch out differently, so a barrier stands between one's steps and the next's.
  template <class Scalar, class... Narrower>
  CYCLOTOME_INLINE void invert(Lanes& lanes, int tile, Tiles& tiles) const {
    field<Scalar>().template load_and_invert<Radix>(lanes, tile, tiles);
    if constexpr (sizeof...(Narrower) > 0) {
      lanes.team_barrier();
      invert<Narrower...>(lanes, tile, tiles);
    }
  }

  /// From the end of the inverse transforms to the start of the forward ones.
  CYCLOTOME_INLINE void carry(Lanes& lanes, Order const& order, Ticket ticket, int tile,
                              Tiles& tiles) const {
    Digits digits(plan.weights, tile);
    if (order.mode == ColumnMode::start) {
      digits.load(lanes, order.residue);
    } else {
      typename Digits::Carries carries;
      send_carries(lanes, ticket, order.multiplier, tiles, digits, carries);
      if (ticket.number != 0) {
        locate_again(lanes, digits);
        plan.mail.template receive<Radix>(lanes, ticket, plan.middle_radix, carries);
        digits.add_carries(lanes, carries);
        if (tile == order.addend_tile) digits.add_to_word(lanes, order.addend_word, order.addend);
        if (order.mode == ColumnMode::finish) digits.store(lanes, order.residue);
      }
    }
    // Even where nothing follows: tiles that were kept in one branch would hold registers in all.
    locate_again(lanes, digits);
    (digits.weigh_into(lanes, static_cast<ntt::Tile<Scalars, Radix>&>(tiles)), ...);
  }

  CYCLOTOME_INLINE void send_carries(Lanes& lanes, Ticket ticket, int multiplier,
                                     Tiles const& tiles, Digits& digits,
                                     Digits::Carries& carries) const {
    bool const is_free = plan.mail.may_send(ticket);
    device::PerLane<i32> worst;
    digits.locate(lanes);
    digits.take_from(lanes, carries, worst,
                     static_cast<ntt::Tile<Scalars, Radix> const&>(tiles)...);
    if (multiplier != 1) {
      locate_again(lanes, digits);
      digits.scale(lanes, carries, multiplier);
    }
    plan.mail.send(lanes, ticket, is_free, carries);
    plan.mail.report(lanes, worst);
  }

  CYCLOTOME_INLINE void locate_again(Lanes& lanes, Digits& digits) const {
    lanes.forget(plan.zero);
    digits.locate(lanes);
  }

  template <class Scalar, class... Narrower>
  CYCLOTOME_INLINE void transform(Lanes& lanes, int tile, Tiles& tiles) const {
    lanes.forget(plan.zero);
    field<Scalar>().template transform_and_store<Radix>(lanes, tile ^ plan.zero, tiles);
    if constexpr (sizeof...(Narrower) > 0) {
      lanes.team_barrier();
      transform<Narrower...>(lanes, tile, tiles);
    }
  }
};

}  // namespace cyclotome::mersenne
