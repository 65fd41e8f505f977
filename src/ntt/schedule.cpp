#include "ntt/schedule.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>

namespace cyclotome::ntt {
namespace {

/// Bits of the index. Those from the length's up number the rows.
using Bits = std::vector<int>;

/// A GPU moves memory in sectors of 32 bytes, and serves 128 bytes of scratch at a time.
constexpr std::size_t kSectorBytes = 32;
constexpr std::size_t kBankBytes = 128;
constexpr int kWarpBits = 5;

bool holds(Bits const& bits, int bit) { return std::ranges::find(bits, bit) != bits.end(); }
int position(Bits const& bits, int bit) {
  return static_cast<int>(std::ranges::find(bits, bit) - bits.begin());
}

Bits without(Bits bits, Bits const& others) {
  std::erase_if(bits, [&](int bit) { return holds(others, bit); });
  return bits;
}

Bits range(int begin, int end) {
  Bits bits(end - begin);
  std::iota(bits.begin(), bits.end(), begin);
  return bits;
}

struct Layout {
  int mirrored_bits;  ///< the length's, or none

  /// From a bit of the index to that of the address, and back.
  int operator()(int bit) const { return bit < mirrored_bits ? mirrored_bits - 1 - bit : bit; }

  [[nodiscard]] Bits sorted(Bits bits) const {
    std::ranges::sort(bits, {}, *this);
    return bits;
  }
  /// These bits span runs of 2^this neighbours in memory.
  [[nodiscard]] int run(Bits const& bits) const {
    int length = 0;
    while (holds(bits, (*this)(length))) ++length;
    return length;
  }
};

/// Takes bit i of a number to place(bits[i]), or drops it if that is negative.
template <class Place>
BitMoves moves(Bits const& bits, Place const& place) {
  BitMoves result{};
  for (int i = 0; i < std::ssize(bits); ++i) {
    int const to = place(bits[i]);
    if (to < 0) continue;
    int const turn = (to - i) & 31;
    int run = 0;
    while (run < BitMoves::kRuns && result.mask[run] != 0 && result.turn[run] != turn) ++run;
    if (run == BitMoves::kRuns) throw std::logic_error("a team's bits lie in too many runs");
    result.mask[run] |= u32{1} << to;
    result.turn[run] = turn;
  }
  return result;
}

/// Who holds which bits in one step, each list from the lowest bit of the number up.
struct Arrangement {
  Bits values;
  Bits lanes;
  int stages;  ///< on the first of `values`, from the last of them down

  template <class Weight>
  [[nodiscard]] Places places(Weight const& weight) const {
    Places result{};
    std::ranges::transform(lanes, result.lane.weight, weight);
    BitWeights<4> of_value{};
    std::ranges::transform(values, of_value.weight, weight);
    for (u32 i = 0; i < kMaxValues; ++i) result.value[i] = of_value(i);
    return result;
  }
};

class Scheduler {
 public:
  Scheduler(int length_bits, std::size_t element_bytes)
      : element_bytes_(element_bytes),
        length_bits_(length_bits),
        value_bits_(value_bits(element_bytes)),
        tile_bits_(kLaneBits + value_bits_),
        sector_bits_(std::countr_zero(kSectorBytes / element_bytes)),
        bank_bits_(std::countr_zero(kBankBytes / element_bytes)) {}

  Schedule schedule(Route route) {
    exponents_.assign(length_bits_, {});
    std::vector<int> sizes = pass_sizes(route != Route::natural);
    if (route == Route::from_bit_reversed) std::ranges::reverse(sizes);
    std::vector<Pass> passes;
    int top = length_bits_;
    for (int const size : sizes) {
      Layout const from{route == Route::from_bit_reversed ? length_bits_ : 0};
      Layout const to = route == Route::natural && size == top ? Layout{length_bits_} : from;
      passes.push_back(pass(top - size, top, from, to));
      top -= size;
    }
    return {passes, exponents_};
  }

 private:
  /// The fewest passes that move whole sectors, about even, and in whole steps where they can be.
  [[nodiscard]] std::vector<int> pass_sizes(bool last_is_contiguous) const {
    int const strided = tile_bits_ - sector_bits_;
    int const last = last_is_contiguous || length_bits_ <= tile_bits_ ? tile_bits_ : strided;
    std::vector<int> sizes;
    int left = length_bits_;
    for (int later = (left - last + strided - 1) / strided; later > 0; --later) {
      int const even = (left / (later + 1) + (value_bits_ - 1) / 2) / value_bits_ * value_bits_;
      sizes.push_back(std::clamp(even, left - last - (later - 1) * strided, strided));
      left -= sizes.back();
    }
    sizes.push_back(left);
    return sizes;
  }

  /// The stages from bit top - 1 down to bit `bottom`.
  Pass pass(int bottom, int top, Layout from, Layout to) {
    Bits tile = range(bottom, top);
    while (std::ssize(tile) < tile_bits_) {
      Layout const shorter = from.run(tile) <= to.run(tile) ? from : to;
      tile.push_back(shorter(shorter.run(tile)));
    }
    Bits const teams = from.sorted(without(range(0, length_bits_), tile));
    Bits const blocks = without(teams, range(0, top));
    std::vector<Arrangement> const steps = arrangements(tile, bottom, top, from, to);

    // In memory the tile is at most two runs of bits, so the teams are too.
    auto const addresses = [&](Layout layout, Arrangement const& step) {
      return Addresses{moves(teams, from), layout.mirrored_bits != from.mirrored_bits,
                       step.places([&](int bit) { return u32{1} << layout(bit); })};
    };
    Pass result{static_cast<int>(teams.size()),
                tile_bits_,
                moves(teams, [&](int bit) { return bit < top ? -1 : position(blocks, bit); }),
                addresses(from, steps.front()),
                addresses(to, steps.back()),
                0,
                {}};
    std::vector<u32> const cells = cell_weights(tile, steps);
    for (Arrangement const& arrangement : steps) {
      Step& step = result.steps[result.step_count++];
      step.first_stage = value_bits_ - arrangement.stages;
      step.cells =
          arrangement.places([&](int bit) { return cells[position(tile, bit)] * element_bytes_; });
      if (arrangement.stages > 0) place_twiddles(arrangement, blocks, step);
    }
    return result;
  }

  /// Values are filled up with the bits that lie furthest apart in memory.
  static Arrangement arrange(Bits const& tile, Bits const& stages, Layout layout) {
    Arrangement step{stages, layout.sorted(without(tile, stages)), static_cast<int>(stages.size())};
    step.values.insert(step.values.end(), step.lanes.begin() + kLaneBits, step.lanes.end());
    step.lanes.resize(kLaneBits);
    return step;
  }

  /// A step without stages comes first or last, where a warp would otherwise split sectors.
  [[nodiscard]] std::vector<Arrangement> arrangements(Bits const& tile, int bottom, int top,
                                                      Layout from, Layout to) const {
    std::vector<Arrangement> steps;
    for (int high = top; high > bottom;) {
      int const low = high - 1 - (high - bottom - 1) % value_bits_;
      steps.push_back(arrange(tile, range(low, high), low == bottom ? to : from));
      high = low;
    }
    auto const splits = [&](Arrangement const& step, Layout layout) {
      return layout.run({step.lanes.begin(), step.lanes.begin() + kWarpBits}) < sector_bits_;
    };
    if (steps.empty() || splits(steps.front(), from))
      steps.insert(steps.begin(), arrange(tile, {}, from));
    if (splits(steps.back(), to)) steps.push_back(arrange(tile, {}, to));
    return steps;
  }

  /// Gives each bit of the tile a weight in scratch, such that in every step the lanes that are
  /// served together reach different banks: their bits' banks are linearly independent.
  [[nodiscard]] std::vector<u32> cell_weights(Bits const& tile,
                                              std::vector<Arrangement> const& steps) const {
    std::vector<u32> weights(tile.size());
    auto const conflicts = [&](int bit, u32 bank) {
      return std::ranges::count_if(steps, [&](Arrangement const& step) {
        Bits const together(step.lanes.begin(), step.lanes.begin() + bank_bits_);
        BitWeights<kWarpBits> others{};
        std::ranges::transform(together, others.weight,
                               [&](int other) { return weights[position(tile, other)]; });
        return holds(together, bit) && std::ranges::any_of(range(0, 1 << bank_bits_), [&](int i) {
                 return others(i) % (1U << bank_bits_) == bank;
               });
      });
    };
    // The first step's lanes take the banks as they are, which makes the whole map one to one.
    Bits order = steps.front().lanes;
    order.insert(order.end(), steps.front().values.begin(), steps.front().values.end());
    for (int i = 0; i < tile_bits_; ++i) {
      auto const cost = [&](int bank) { return conflicts(order[i], bank); };
      u32 const bank = i < bank_bits_ ? 0 : std::ranges::min(range(0, 1 << bank_bits_), {}, cost);
      weights[position(tile, order[i])] = u32{1} << i | bank;
    }
    return weights;
  }

  /// Orders each stage's twiddles by lane, team and value, so that a warp reads neighbours.
  void place_twiddles(Arrangement const& arrangement, Bits const& blocks, Step& step) {
    auto const above = [&](Bits bits, int stage_bit) {
      std::erase_if(bits, [&](int bit) { return bit <= stage_bit || bit >= length_bits_; });
      return bits;
    };
    for (int i = 0; i < arrangement.stages; ++i) {
      int const stage_bit = arrangement.values[i];
      Bits entry = above(arrangement.lanes, stage_bit);
      step.team_twiddles = u32{1} << entry.size();
      for (Bits const& more : {blocks, above(arrangement.values, stage_bit)})
        entry.insert(entry.end(), more.begin(), more.end());
      std::ranges::transform(entry, exponents_[entry.size()].weight, [&](int bit) {
        return u32{1} << (length_bits_ - 1 - bit + stage_bit);
      });
      Places const places = arrangement.places(
          [&](int bit) { return holds(entry, bit) ? u32{1} << position(entry, bit) : 0; });
      step.twiddles.lane = places.lane;
      int const count = 1 << (value_bits_ - 1 - i);
      for (int block = 0; block < count; ++block) {
        u32 const place = places.value[block << (i + 1)];
        step.twiddles.value[count + block] = u32{1} << entry.size() | place;
        if (place == 0 && step.team_twiddles == 1 && blocks.empty())
          step.ones |= u32{1} << (count + block);
      }
    }
  }

  u32 element_bytes_;
  int length_bits_;
  int value_bits_;
  int tile_bits_;
  int sector_bits_;
  int bank_bits_;
  std::vector<BitWeights<kMaxLengthBits>> exponents_;
};

}  // namespace

Schedule make_schedule(int length_bits, std::size_t element_bytes, Route route) {
  return Scheduler(length_bits, element_bytes).schedule(route);
}

}  // namespace cyclotome::ntt
