// The digits that a column team holds between its transforms, with their weights and widths.
//
// A lane holds eight *runs*, an eighth of the words apart. A run is the four words of two
// neighbouring points.
#pragma once

#include "mersenne/matrix.hpp"
#include "mersenne/words.hpp"

namespace cyclotome::mersenne {

inline constexpr int kRunWords = 4;
inline constexpr int kLaneWords = kInnerRadix * kRunWords;

/// A word's index is the sum of a part from its tile, one from its lane and one from its place
/// in the lane. Each part has a table of phases and weights.
template <class Ring>
struct ColumnWeights {
  using Weight = Ring::Weight;

  struct Place {
    Weight weight;
    int phase;
  };

  int words;
  int narrow_bits;
  int wide_below;
  int tile_words;
  int const* lane_words;
  Place const* of_tile;
  Place const* of_lane;
  Place in_lane[kLaneWords];

  static ColumnWeights make(Shape const& shape, WordLayout const& layout, int tiles,
                            device::Arena& arena) {
    auto const place_of = [&](int word) {
      int const phase = layout.phase_of(word);
      return Place{Ring::weight(phase, layout.count), phase};
    };
    ntt::MiddleRadix const radix{shape.column_log()};
    int const tile_words = kRunWords * radix.lines();
    std::vector<int> lane_words;
    std::vector<Place> of_lane;
    for (int lane = 0; lane < shape.radix * kAxis; ++lane) {
      int const row = lane / kAxis + shape.radix * radix.digit_of(lane % kAxis);
      lane_words.push_back(row * tiles * tile_words + kRunWords * radix.line_of(lane % kAxis));
      of_lane.push_back(place_of(lane_words.back()));
    }
    std::vector<Place> of_tile(tiles);
    for (int tile = 0; tile < tiles; ++tile) of_tile[tile] = place_of(tile * tile_words);
    ColumnWeights weights{layout.count,
                          layout.narrow_bits,
                          layout.wide_below,
                          tile_words,
                          arena.copy_of("cyclotome::mersenne::lane_words", lane_words),
                          arena.copy_of("cyclotome::mersenne::tile_weights", of_tile),
                          arena.copy_of("cyclotome::mersenne::lane_weights", of_lane),
                          {}};
    for (int i = 0; i < kLaneWords; ++i) weights.in_lane[i] = place_of(weights.word_in_lane(i));
    return weights;
  }

  [[nodiscard]] CYCLOTOME_INLINE int word_in_lane(int i) const {
    return i / kRunWords * (words / kInnerRadix) + i % kRunWords;
  }
  [[nodiscard]] CYCLOTOME_INLINE Place sum(Place const& a, Place const& b) const {
    bool const wraps = a.phase + b.phase >= words;
    return {Ring::compose(a.weight, b.weight, wraps), a.phase + b.phase - (wraps ? words : 0)};
  }
  [[nodiscard]] CYCLOTOME_INLINE int width(Place const& place) const {
    return narrow_bits + static_cast<int>(place.phase < wide_below);
  }
};

template <class Ring, int Radix>
class ColumnDigits {
 public:
  using Digit = Ring::Digit;
  using Place = ColumnWeights<Ring>::Place;
  using Carries = device::PerLane<i64, kInnerRadix>;

  CYCLOTOME_INLINE ColumnDigits(ColumnWeights<Ring> const& weights, int tile)
      : weights_(weights), tile_(tile) {}

  /// Finds each lane's first word. Each of the steps below needs this to have run; running it
  /// again spares the registers that would hold its results.
  CYCLOTOME_INLINE void locate(Lanes& lanes) {
    lanes.each_in_turn<Radix>([&](Lane lane) {
      Place const first = weights_.sum(weights_.of_tile[tile_], weights_.of_lane[lane.index()]);
      first_weight_(lane) = first.weight;
      first_phase_(lane) = first.phase;
    });
  }

  /// Turns the inverse transforms' words into digits, and a carry out of each run.
  template <class... Tiles>
  CYCLOTOME_INLINE void take_from(Lanes& lanes, Carries& carries, device::PerLane<i32>& worst,
                                  Tiles const&... tiles) {
    lanes.each<Radix>([&](Lane lane) { worst(lane) = 0; });
    each_run(lanes, [&](Lane lane, int run) {
      i64 carry = 0;
      i32 lane_worst = worst(lane);
      CYCLOTOME_UNROLL
      for (int word = 0; word < kRunWords; ++word) {
        int const i = run * kRunWords + word;
        int const point = 2 * run + word / 2;
        Place const place = place_of(lane, i);
        digits_(lane, i) = Ring::take_digit(
            carry, weights_.width(place), lane_worst, place.weight,
            word % 2 == 0 ? tiles.get(lane, point).re : tiles.get(lane, point).im...);
      }
      carries(lane, run) = carry;
      worst(lane) = lane_worst;
    });
  }

  /// Multiplies the digits and their outgoing carries, and balances the digits again.
  CYCLOTOME_INLINE void scale(Lanes& lanes, Carries& carries, int multiplier) {
    each_run(lanes, [&](Lane lane, int run) {
      Digit carry = 0;
      CYCLOTOME_UNROLL
      for (int word = 0; word < kRunWords; ++word) {
        int const i = run * kRunWords + word;
        int const width = weights_.width(place_of(lane, i));
        Digit const half = Digit{1} << (width - 1);
        Digit const sum = digits_(lane, i) * multiplier + carry + half;
        digits_(lane, i) = (sum & (2 * half - 1)) - half;
        carry = sum >> width;
      }
      carries(lane, run) = carries(lane, run) * multiplier + carry;
    });
  }

  /// Adds to one word of this tile, which may then be a bit or two too wide.
  CYCLOTOME_INLINE void add_to_word(Lanes& lanes, int word, Digit addend) {
    lanes.each_value<kLaneWords, Radix>([&](Lane lane, int i) {
      digits_(lane, i) += first_word(lane) + weights_.word_in_lane(i) == word ? addend : 0;
    });
  }

  /// What a run's first word cannot hold is about sqrt(words), which its second absorbs unless
  /// words are narrow. The last word absorbs whatever is left, so the value is always exact.
  CYCLOTOME_INLINE void add_carries(Lanes& lanes, Carries const& carries) {
    each_run(lanes,
             [&](Lane lane, int run) { pass_on(lane, run * kRunWords, carries(lane, run)); });
    if (weights_.narrow_bits >= 12) return;
    each_run(lanes, [&](Lane lane, int run) {
      pass_on(lane, run * kRunWords + 1, 0);
      pass_on(lane, run * kRunWords + 2, 0);
    });
  }

  template <class Scalar>
  CYCLOTOME_INLINE void weigh_into(Lanes& lanes, ntt::Tile<Scalar, Radix>& tile) const {
    lanes.each_value<kAxis, Radix>([&](Lane lane, int s) {
      Scalar re;
      Scalar im;
      Ring::weigh(digits_(lane, 2 * s), place_of(lane, 2 * s).weight, re);
      Ring::weigh(digits_(lane, 2 * s + 1), place_of(lane, 2 * s + 1).weight, im);
      tile.set(lane, s, {re, im});
    });
  }

  CYCLOTOME_INLINE void load(Lanes& lanes, Digit* residue) {
    each_digit(lanes, residue, [](Digit& held, Digit& stored) { held = stored; });
  }
  CYCLOTOME_INLINE void store(Lanes& lanes, Digit* residue) {
    each_digit(lanes, residue, [](Digit& held, Digit& stored) { stored = held; });
  }

 private:
  template <class F>
  static CYCLOTOME_INLINE void each_run(Lanes& lanes, F const& f) {
    lanes.each_value<kInnerRadix, Radix>(f);
  }

  [[nodiscard]] CYCLOTOME_INLINE int first_word(Lane lane) const {
    return tile_ * weights_.tile_words + weights_.lane_words[lane.index()];
  }
  [[nodiscard]] CYCLOTOME_INLINE Place place_of(Lane lane, int i) const {
    return weights_.sum({first_weight_(lane), first_phase_(lane)}, weights_.in_lane[i]);
  }

  /// Adds `carry` to digit i, balances that, and adds the rest to the next.
  CYCLOTOME_INLINE void pass_on(Lane lane, int i, i64 carry) {
    int const width = weights_.width(place_of(lane, i));
    Digit const half = Digit{1} << (width - 1);
    i64 const sum = carry + (digits_(lane, i) + half);
    digits_(lane, i) = (static_cast<Digit>(sum) & (2 * half - 1)) - half;
    digits_(lane, i + 1) += static_cast<Digit>(sum >> width);
  }

  template <class F>
  CYCLOTOME_INLINE void each_digit(Lanes& lanes, Digit* residue, F const& f) {
    lanes.each_in_turn<Radix>([&](Lane lane) {
      Digit* const first = residue + first_word(lane);
      CYCLOTOME_UNROLL
      for (int i = 0; i < kLaneWords; ++i) f(digits_(lane, i), first[weights_.word_in_lane(i)]);
    });
  }

  ColumnWeights<Ring> const& weights_;
  int tile_;
  device::PerLane<typename Ring::Weight> first_weight_;
  device::PerLane<int> first_phase_;
  device::PerLane<Digit, kLaneWords> digits_;
};

}  // namespace cyclotome::mersenne
