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
    /// Over `words`, in units of 2^-32 and rounded up. Three such errors are less than one step.
    u32 phase;
  };

  int words;
  int narrow_bits;
  u32 wide_below;  ///< in the units of a place's phase, rounded down
  int tile_words;
  int const* lane_words;
  Place const* of_tile;
  Place const* of_lane;
  Place in_lane[kLaneWords];

  static ColumnWeights make(Shape const& shape, WordLayout const& layout, int tiles,
                            device::Arena& arena) {
    auto const place_of = [&](int word) {
      int const phase = layout.phase_of(word);
      return Place{Ring::weight(phase, layout.count),
                   static_cast<u32>(((i64{phase} << 32) + layout.count - 1) / layout.count)};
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
                          static_cast<u32>((i64{layout.wide_below} << 32) / layout.count),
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
    u64 const phase = u64{a.phase} + b.phase;
    return {Ring::compose(a.weight, b.weight, static_cast<int>(phase >> 32)),
            static_cast<u32>(phase)};
  }
  [[nodiscard]] CYCLOTOME_INLINE int width(Place const& place) const {
    return narrow_bits + static_cast<int>(place.phase < wide_below);
  }
};

template <class Ring>
class ColumnDigits {
 public:
  using Digit = Ring::Digit;
  using Integer = Ring::Integer;
  using Place = ColumnWeights<Ring>::Place;
  using Carries = device::PerLane<Integer, kInnerRadix>;

  CYCLOTOME_INLINE ColumnDigits(ColumnWeights<Ring> const& weights, int tile)
      : weights_(weights), tile_(tile) {}

  /// Finds each lane's first word. Each of the steps below needs this to have run; running it
  /// again spares the registers that would hold its results.
  CYCLOTOME_INLINE void locate(Lanes& lanes) {
    lanes.each_in_turn([&](Lane lane) {
      Place const first = weights_.sum(weights_.of_tile[tile_], weights_.of_lane[lane.index()]);
      first_weight_(lane) = first.weight;
      first_phase_(lane) = first.phase;
    });
  }

  /// Turns the inverse transforms' words into digits, and a carry out of each run.
  template <class... Tiles>
  CYCLOTOME_INLINE void take_from(Lanes& lanes, Carries& carries, device::PerLane<i32>& worst,
                                  Tiles const&... tiles) {
    lanes.each([&](Lane lane) { worst(lane) = 0; });
    each_run(lanes, [&](Lane lane, int run) {
      Integer carry = Ring::kNothing;
      typename Ring::Worst run_worst{};
      CYCLOTOME_UNROLL
      for (int word = 0; word < kRunWords; ++word) {
        int const i = run * kRunWords + word;
        int const point = 2 * run + word / 2;
        Place const place = place_of(lane, i);
        digits_(lane, i) = Ring::take_digit(
            carry, weights_.width(place), run_worst, place.weight,
            word % 2 == 0 ? tiles.get(lane, point).re : tiles.get(lane, point).im...);
      }
      carries(lane, run) = carry;
      worst(lane) = device::larger(worst(lane), Ring::summary(run_worst));
    });
  }

  /// Multiplies the digits and their outgoing carries, and balances the digits again.
  CYCLOTOME_INLINE void scale(Lanes& lanes, Carries& carries, int multiplier) {
    each_run(lanes, [&](Lane lane, int run) {
      Integer carry = 0;
      CYCLOTOME_UNROLL
      for (int word = 0; word < kRunWords; ++word) {
        int const i = run * kRunWords + word;
        carry += digits_(lane, i) * multiplier;
        digits_(lane, i) = Ring::take_digit(carry, weights_.width(place_of(lane, i)));
      }
      carries(lane, run) = carries(lane, run) * multiplier + carry;
    });
  }

  /// Adds to one word of this tile, which may then be a bit or two too wide.
  CYCLOTOME_INLINE void add_to_word(Lanes& lanes, int word, Integer addend) {
    lanes.each_value<kLaneWords>([&](Lane lane, int i) {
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

  template <class Scalar, int Radix>
  CYCLOTOME_INLINE void weigh_into(Lanes& lanes, ntt::Tile<Scalar, Radix>& tile) const {
    lanes.each_value<kAxis>([&](Lane lane, int s) {
      Scalar re;
      Scalar im;
      Ring::weigh(digits_(lane, 2 * s), place_of(lane, 2 * s).weight, re);
      Ring::weigh(digits_(lane, 2 * s + 1), place_of(lane, 2 * s + 1).weight, im);
      tile.set(lane, s, {re, im});
    });
  }

  CYCLOTOME_INLINE void load(Lanes& lanes, Digit* residue) {
    each_digit(lanes, residue, [](Integer& held, Digit& stored) { held = stored; });
  }
  CYCLOTOME_INLINE void store(Lanes& lanes, Digit* residue) {
    each_digit(lanes, residue, [](Integer& held, Digit& stored) { stored = Ring::stored(held); });
  }

 private:
  template <class F>
  static CYCLOTOME_INLINE void each_run(Lanes& lanes, F const& f) {
    lanes.each_value<kInnerRadix>(f);
  }

  [[nodiscard]] CYCLOTOME_INLINE int first_word(Lane lane) const {
    return tile_ * weights_.tile_words + weights_.lane_words[lane.index()];
  }
  [[nodiscard]] CYCLOTOME_INLINE Place place_of(Lane lane, int i) const {
    return weights_.sum({first_weight_(lane), first_phase_(lane)}, weights_.in_lane[i]);
  }

  /// Adds `carry` to digit i, balances that, and adds the rest to the next.
  CYCLOTOME_INLINE void pass_on(Lane lane, int i, Integer carry) {
    carry += digits_(lane, i);
    digits_(lane, i) = Ring::take_digit(carry, weights_.width(place_of(lane, i)));
    digits_(lane, i + 1) += carry;
  }

  template <class F>
  CYCLOTOME_INLINE void each_digit(Lanes& lanes, Digit* residue, F const& f) {
    lanes.each_in_turn([&](Lane lane) {
      Digit* const first = residue + first_word(lane);
      CYCLOTOME_UNROLL
      for (int i = 0; i < kLaneWords; ++i) f(digits_(lane, i), first[weights_.word_in_lane(i)]);
    });
  }

  ColumnWeights<Ring> const& weights_;
  int tile_;
  device::PerLane<typename Ring::Weight> first_weight_;
  device::PerLane<u32> first_phase_;
  device::PerLane<Integer, kLaneWords> digits_;
};

}  // namespace cyclotome::mersenne
