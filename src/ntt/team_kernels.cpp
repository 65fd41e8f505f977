#include "ntt/team_kernels.hpp"

#include "cyclotome/device/launch.hpp"
#include "ntt/rings.hpp"

namespace cyclotome::ntt {
namespace {

using device::Lane;
using device::Lanes;

static_assert(device::kLanes == 1 << kLaneBits);

/// One trip to memory, as a Pass lays it out.
template <class Ring>
struct PassKernel {
  using Element = Ring::Element;
  static constexpr int kStages = value_bits(sizeof(Element));
  static constexpr int kValues = 1 << kStages;
  static constexpr int kScratchBytes = device::kLanes * kValues * sizeof(Element);
  static constexpr int kResidentTeams = sizeof(Element) == 4 ? 4 : sizeof(Element) == 8 ? 3 : 2;
  using Values = device::PerLane<Element, kValues>;

  Ring ring;
  PassData<Element> data;
  Pass pass;

  CYCLOTOME_INLINE void operator()(Lanes& lanes) const {
    int const bit_count = pass.team_bits + pass.tile_bits;
    i64 const origin = i64{lanes.team() >> pass.team_bits} << bit_count;
    u32 const team = lanes.team() & ((1 << pass.team_bits) - 1);
    u32 const source = (team & pass.low_team_mask) << pass.team_shifts[0] |
                       (team & ~pass.low_team_mask) << pass.team_shifts[1];
    u32 const target = pass.changes_layout ? device::reversed_bits(source, bit_count) : source;
    // The last tile of short rows may reach past the end.
    auto const size = static_cast<int>(device::smaller<i64>(data.size - origin, kMaxLength));
    /// Calls f(lane, i, the lane's first address, value i's distance from it, whether it exists).
    auto const each_address = [&](Places const& places, u32 start, auto const& f) {
      lanes.each([&](Lane lane) {
        auto const first = static_cast<int>(start + places.lane(lane.index()));
        CYCLOTOME_UNROLL
        for (int i = 0; i < kValues; ++i)
          f(lane, i, first, places.value[i], static_cast<int>(places.value[i]) < size - first);
      });
    };

    Values values;
    each_address(pass.from, source, [&](Lane lane, int i, int first, u32 offset, bool exists) {
      values(lane, i) = exists ? (data.from + origin + first)[offset] : Element{};
    });
    if (data.other != nullptr) {
      each_address(pass.from, source, [&](Lane lane, int i, int first, u32 offset, bool exists) {
        values(lane, i) =
            ring.times(values(lane, i), exists ? (data.other + origin + first)[offset] : Element{});
      });
    }
    run_steps(lanes, values);
    if (data.factors != nullptr) {
      each_address(pass.to, target, [&](Lane lane, int i, int first, u32 offset, bool /*exists*/) {
        values(lane, i) =
            ring.times(values(lane, i), data.factors[(first + offset) & data.factor_mask]);
      });
    }
    each_address(pass.to, target, [&](Lane lane, int i, int first, u32 offset, bool exists) {
      if (exists) (data.to + origin + first)[offset] = ring.reduced(values(lane, i));
    });
  }

  CYCLOTOME_INLINE void run_steps(Lanes& lanes, Values& values) const {
    u32 const block = lanes.team() >> pass.block_shift & pass.block_mask;
    CYCLOTOME_ROLLED
    for (int s = 0; s < pass.step_count; ++s) {
      Step const& step = pass.steps[s];
      device::PerLane<u32> first_cell;
      auto const each_cell = [&](auto const& f) {
        lanes.each([&](Lane lane) {
          CYCLOTOME_UNROLL
          for (int i = 0; i < kValues; ++i) {
            // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): every step runs the same lanes
            f(values(lane, i), first_cell(lane) ^ step.cells.value[i]);
          }
        });
      };
      device::PerLane<u32> first_twiddle;
      lanes.each([&](Lane lane) {
        first_cell(lane) = step.cells.lane(lane.index());
        first_twiddle(lane) = block * step.team_twiddles + step.twiddles.lane(lane.index());
      });
      if (s > 0) each_cell([&](Element& value, u32 cell) { value = lanes.read_at<Element>(cell); });
      device::unrolled<kStages>([&](auto stage) {
        constexpr int kBlocks = 1 << decltype(stage)::value;
        constexpr int kHalf = kValues / kBlocks / 2;
        if (step.first_stage > decltype(stage)::value) return;
        lanes.each_value<kBlocks>([&](Lane lane, int b) {
          Element const w = data.twiddles[first_twiddle(lane) + step.twiddles.value[kBlocks + b]];
          CYCLOTOME_UNROLL
          for (int i = 0; i < kHalf; ++i)
            ring.butterfly(values(lane, 2 * b * kHalf + i), values(lane, (2 * b + 1) * kHalf + i),
                           w);
        });
      });
      if (s + 1 == pass.step_count) return;
      // A lane writes the very cells that it last read, so no barrier need come before.
      each_cell([&](Element const& value, u32 cell) { lanes.write_at(cell, value); });
      lanes.team_barrier();
    }
  }
};

/// With an index as (top 4 bits, middle, low 4 bits), a team swaps the tiles of one middle and of
/// its reverse, and transposes both.
template <class Element>
struct ReversalKernel {
  static constexpr int kSide = device::kGroupSize;
  static constexpr int kSideBits = kReversalTileBits / 2;
  static constexpr int kPlane = kSide * (kSide + 1);
  static constexpr int kScratchBytes = 2 * kPlane * sizeof(Element);
  static constexpr int kResidentTeams = 4;

  Element* rows;
  int middle_bits;

  CYCLOTOME_INLINE void operator()(Lanes& lanes) const {
    u32 const middle = lanes.team() & ((1 << middle_bits) - 1);
    u32 const partner = device::reversed_bits(middle, middle_bits);
    if (partner < middle) return;
    Element* const row = rows + (i64{lanes.team() >> middle_bits} << middle_bits) * device::kLanes;
    auto const at = [&](Lane lane, u32 tile) -> Element& {
      return row[(lane.group << middle_bits | tile) * kSide + lane.member];
    };
    lanes.each([&](Lane lane) {
      int const cell = device::reversed_bits(lane.member, kSideBits) * (kSide + 1) +
                       device::reversed_bits(lane.group, kSideBits);
      lanes.write(cell, at(lane, middle));
      lanes.write(kPlane + cell, at(lane, partner));
    });
    lanes.team_barrier();
    lanes.each([&](Lane lane) {
      int const cell = lane.group * (kSide + 1) + lane.member;
      at(lane, partner) = lanes.read<Element>(cell);
      at(lane, middle) = lanes.read<Element>(kPlane + cell);
    });
  }
};

}  // namespace

template <class Element>
void TeamKernels<Element>::run(device::Space const& space, Field<Element> const& field,
                               Pass const& pass, PassData<Element> const& data) {
  auto const launch = [&]<class Ring>(Ring const& ring) {
    auto const teams = static_cast<int>(((data.size - 1) >> pass.tile_bits) + 1);
    device::launch("cyclotome::ntt::pass", space, teams, PassKernel<Ring>{ring, data, pass});
  };
  if constexpr (std::is_same_v<Element, u32>) {
    if (field.modulus() >> 31 == 0) return launch(Ring31{field});
  } else if constexpr (std::is_same_v<Element, u64>) {
    LaneField64 const in_lanes(field.modulus());
    if (field.modulus() >> 62 == 0) return launch(Ring62{in_lanes});
    if (field.modulus() == kGoldilocks) return launch(GoldilocksRing<>{});
    return launch(StrictRing<u64, LaneField64>{in_lanes});
  }
  if constexpr (!std::is_same_v<Element, u64>) launch(StrictRing<Element>{field});
}

template <class Element>
void TeamKernels<Element>::bit_reverse(device::Space const& space, Element* rows, i64 size,
                                       int length_bits) {
  device::launch("cyclotome::ntt::bit_reverse", space, static_cast<int>(size / device::kLanes),
                 ReversalKernel<Element>{rows, length_bits - kReversalTileBits});
}

template struct TeamKernels<u32>;
template struct TeamKernels<u64>;
template struct TeamKernels<u128>;
template struct TeamKernels<curve::Fr>;

}  // namespace cyclotome::ntt
