// The column pass: ends one squaring and starts the next. It inverts the columns' transforms in
// every field, joins or rounds the words, carries, weighs the digits, and transforms them again.
#pragma once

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
  static constexpr int kScratchBytes = ntt::kTileScratchBytes + 16;
  static constexpr int kResidentTeams = Ring::kColumnTeams;
  using Digits = ColumnDigits<Ring, Radix>;
  using Order = ColumnOrder<typename Ring::Digit>;

  ColumnPlan<Ring, Scalars...> plan;

  [[nodiscard]] CYCLOTOME_INLINE int teams_for(Order const& order) const {
    if (order.mode == ColumnMode::idle) return 0;
    return order.mode == ColumnMode::start ? plan.mail.tiles : plan.mail.tiles + 1;
  }

  CYCLOTOME_INLINE void operator()(Lanes& lanes, Order const& order) const {
    bool const starts = order.mode == ColumnMode::start;
    Ticket const ticket =
        starts ? Ticket{lanes.team(), 0} : plan.mail.draw(lanes, ntt::kTileScratchBytes / 4);
    int const tile = ticket.number == plan.mail.tiles ? 0 : ticket.number;
    Digits digits(plan.weights, tile);
    if (starts) {
      digits.load(lanes, order.residue);
    } else {
      typename Digits::Carries carries;
      send_carries(lanes, ticket, tile, order.multiplier, digits, carries);
      if (ticket.number == 0) return;
      lanes.forget(plan.zero);
      digits.locate(lanes);
      plan.mail.template receive<Radix>(lanes, ticket, plan.middle_radix, carries);
      digits.add_carries(lanes, carries);
      if (tile == order.addend_tile) digits.add_to_word(lanes, order.addend_word, order.addend);
    }
    if (order.mode == ColumnMode::finish) {
      digits.store(lanes, order.residue);
      return;
    }
    transform<Scalars...>(lanes, tile, digits);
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

  CYCLOTOME_INLINE void send_carries(Lanes& lanes, Ticket ticket, int tile, int multiplier,
                                     Digits& digits, Digits::Carries& carries) const {
    Tiles tiles;
    invert<Scalars...>(lanes, tile, tiles);
    device::PerLane<i32> worst;
    digits.locate(lanes);
    digits.take_from(lanes, carries, worst,
                     static_cast<ntt::Tile<Scalars, Radix> const&>(tiles)...);
    if (multiplier != 1) digits.scale(lanes, carries, multiplier);
    plan.mail.template send<Radix>(lanes, ticket, carries);
    plan.mail.template report<Radix>(lanes, worst);
  }

  /// The widest field, which is listed first, goes last: by then the digits need no registers.
  template <class Scalar, class... Narrower>
  CYCLOTOME_INLINE void transform(Lanes& lanes, int tile, Digits& digits) const {
    if constexpr (sizeof...(Narrower) > 0) {
      transform<Narrower...>(lanes, tile, digits);
      lanes.team_barrier();
    }
    lanes.forget(plan.zero);
    ntt::Tile<Scalar, Radix> values;
    digits.locate(lanes);
    digits.weigh_into(lanes, values);
    field<Scalar>().transform_and_store(lanes, tile ^ plan.zero, values);
  }
};

}  // namespace cyclotome::mersenne
