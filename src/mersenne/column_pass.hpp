// The column pass: ends one squaring and starts the next. It inverts the columns' transforms in
// every field, joins or rounds the words, carries, weighs the digits, and transforms them again.
#pragma once

#include "mersenne/carry_mail.hpp"
#include "mersenne/column_digits.hpp"
#include "mersenne/column_transform.hpp"

namespace cyclotome::mersenne {

enum class ColumnMode {
  start,  ///< only the second half, from a residue's digits
  step,
  finish,  ///< only the first half, to a residue's digits
};

template <class Ring, class... Scalars>
struct ColumnPlan : ColumnTransform<Scalars>... {
  ColumnWeights<Ring> weights;
  CarryMail mail;
  ntt::MiddleRadix middle_radix;
  ColumnMode mode = ColumnMode::step;
  typename Ring::Digit* residue = nullptr;
  int multiplier = 1;
  int addend_tile = -1;  ///< none
  int addend_word = 0;
  typename Ring::Digit addend = 0;
  int zero = 0;

  [[nodiscard]] int teams() const {
    return mode == ColumnMode::start ? mail.tiles : mail.tiles + 1;
  }
};

template <class Ring, int Radix, class... Scalars>
struct ColumnPass {
  static constexpr int kScratchBytes = ntt::kTileScratchBytes + 16;
  static constexpr int kResidentTeams = Ring::kColumnTeams;
  using Digits = ColumnDigits<Ring, Radix>;

  ColumnPlan<Ring, Scalars...> plan;

  CYCLOTOME_INLINE void operator()(Lanes& lanes) const {
    bool const starts = plan.mode == ColumnMode::start;
    Ticket const ticket =
        starts ? Ticket{lanes.team(), 0} : plan.mail.draw(lanes, ntt::kTileScratchBytes / 4);
    int const tile = ticket.number == plan.mail.tiles ? 0 : ticket.number;
    Digits digits(plan.weights, tile);
    if (starts) {
      digits.load(lanes, plan.residue);
    } else {
      typename Digits::Carries carries;
      send_carries(lanes, ticket, tile, digits, carries);
      if (ticket.number == 0) return;
      lanes.forget(plan.zero);
      digits.locate(lanes);
      plan.mail.template receive<Radix>(lanes, ticket, plan.middle_radix, carries);
      digits.add_carries(lanes, carries);
      if (tile == plan.addend_tile) digits.add_to_word(lanes, plan.addend_word, plan.addend);
    }
    if (plan.mode == ColumnMode::finish) {
      digits.store(lanes, plan.residue);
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

  CYCLOTOME_INLINE void send_carries(Lanes& lanes, Ticket ticket, int tile, Digits& digits,
                                     typename Digits::Carries& carries) const {
    Tiles tiles;
    invert<Scalars...>(lanes, tile, tiles);
    device::PerLane<i32> worst;
    digits.locate(lanes);
    digits.take_from(lanes, carries, worst,
                     static_cast<ntt::Tile<Scalars, Radix> const&>(tiles)...);
    if (plan.multiplier != 1) digits.scale(lanes, carries, plan.multiplier);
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
