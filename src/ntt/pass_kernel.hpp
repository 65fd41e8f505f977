// One trip to memory, as a Pass lays it out.
#pragma once

#include "cyclotome/device/lanes.hpp"
#include "cyclotome/device/memory.hpp"
#include "ntt/spread_twiddles.hpp"
#include "ntt/team_kernels.hpp"

namespace cyclotome::ntt {

static_assert(device::kLanes == 1 << kLaneBits);

/// Otherwise nvcc keeps each bit of the number in a register of its own, from step to step.
CYCLOTOME_INLINE u32 opaque_number(device::Lane lane) {
  u32 number = lane.index();
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(number));
#endif
  return number;
}

template <class Ring>
struct PassKernel {
  using Element = Ring::Element;
  using Lane = device::Lane;
  using Lanes = device::Lanes;
  static constexpr int kStages = value_bits(sizeof(Element));
  static constexpr int kValues = 1 << kStages;
  static constexpr int kScratchBytes = device::kLanes * kValues * sizeof(Element);
  static constexpr int kResidentTeams = sizeof(Element) == 4 ? 4 : sizeof(Element) == 8 ? 3 : 2;
  /// How many twiddles a lane reads before it needs them, which its registers bound.
  static constexpr int kLead = !device::kGpuScratch ? 1 : sizeof(Element) == 4 ? 15 : kValues / 2;
  using Values = device::PerLane<Element, kValues>;

  Ring ring;
  PassData<Element> data;
  Pass pass;

  CYCLOTOME_INLINE void operator()(Lanes& lanes) const {
    Values values;
    // The last tile of short rows may reach past the end.
    bool const is_whole = data.size - origin(lanes) >= device::kLanes * kValues;
    if (!is_whole) lanes.each_value<kValues>([&](Lane lane, int i) { values(lane, i) = {}; });
    each_element(lanes, is_whole, pass.from, data.from,
                 [&](Lane lane, int i, Element const& element) { values(lane, i) = element; });
    if (data.other != nullptr) {
      each_element(lanes, false, pass.from, data.other,
                   [&](Lane lane, int i, Element const& other) {
                     values(lane, i) = ring.times(values(lane, i), ring.prepared(other));
                   });
    }
    run_steps(lanes, values);
    if (data.factors != nullptr) scale(lanes, values);
    if (data.is_last) {
      lanes.each_value<kValues>(
          [&](Lane lane, int i) { values(lane, i) = ring.reduced(values(lane, i)); });
    }
    each_element(lanes, is_whole, pass.to, data.to,
                 [&](Lane lane, int i, Element& element) { element = values(lane, i); });
  }

  [[nodiscard]] CYCLOTOME_INLINE int row_bits() const { return pass.team_bits + pass.tile_bits; }

  /// Where the team's row starts, or its rows.
  [[nodiscard]] CYCLOTOME_INLINE i64 origin(Lanes const& lanes) const {
    return i64{lanes.team() >> pass.team_bits} << row_bits();
  }

  /// From there to the lane's first value.
  [[nodiscard]] CYCLOTOME_INLINE u32 first_place(Lanes const& lanes, Lane lane,
                                                 Addresses const& addresses) const {
    u32 const team = addresses.team(lanes.team());
    return (addresses.is_team_mirrored ? device::reversed_bits(team, row_bits()) : team) +
           addresses.places.lane(opaque_number(lane));
  }

  /// Calls f(lane, i, the array's element for value i), if there is one.
  template <class T, class F>
  CYCLOTOME_INLINE void each_element(Lanes& lanes, bool is_whole, Addresses const& addresses,
                                     T* array, F const& f) const {
    auto const visit = [&](auto const& exists) {
      lanes.each([&](Lane lane) {
        u32 const first = first_place(lanes, lane, addresses);
        T* const elements = device::as_base(array + origin(lanes) + first);
        CYCLOTOME_UNROLL
        for (int i = 0; i < kValues; ++i) {
          u32 const offset = addresses.places.value[i];
          if (exists(first + offset)) f(lane, i, elements[offset]);
        }
      });
    };
    if (is_whole) return visit([](u32 /*place*/) { return true; });
    auto const size = static_cast<u32>(device::smaller<i64>(data.size - origin(lanes), kMaxLength));
    visit([&](u32 place) { return place < size; });
  }

  CYCLOTOME_INLINE void scale(Lanes& lanes, Values& values) const {
    lanes.each([&](Lane lane) {
      u32 const first = first_place(lanes, lane, pass.to);
      CYCLOTOME_UNROLL
      for (int i = 0; i < kValues; ++i) {
        Element const factor = data.factors[(first + pass.to.places.value[i]) & data.factor_mask];
        values(lane, i) = ring.times(values(lane, i), ring.prepared(factor));
      }
    });
  }

  CYCLOTOME_INLINE void run_steps(Lanes& lanes, Values& values) const {
    u32 const block = pass.block(lanes.team());
    CYCLOTOME_ROLLED
    for (int s = 0; s < pass.step_count; ++s) {
      Step const& step = pass.steps[s];
      device::PerLane<u32> first_cell;
      device::PerLane<u32> first_twiddle;
      lanes.each([&](Lane lane) {
        u32 const number = opaque_number(lane);
        first_cell(lane) = step.cells.lane(number);
        first_twiddle(lane) = block * step.team_twiddles + step.twiddles.lane(number);
      });
      auto const each_cell = [&](auto const& f) {
        lanes.each([&](Lane lane) {
          CYCLOTOME_UNROLL
          for (int i = 0; i < kValues; ++i) {
            // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): every step runs the same lanes
            f(values(lane, i), first_cell(lane) ^ step.cells.value[i]);
          }
        });
      };
      run_step(lanes, step, first_twiddle, values, [&] {
        if (s == 0) return;
        lanes.team_barrier();
        each_cell([&](Element& value, u32 cell) { value = lanes.read_at<Element>(cell); });
      });
      if (s + 1 == pass.step_count) return;
      // A lane writes the very cells that it last read, so no barrier need come before.
      each_cell([&](Element const& value, u32 cell) { lanes.write_at(cell, value); });
    }
  }

  /// Chooses where the twiddles come from.
  template <class Receive>
  CYCLOTOME_INLINE void run_step(Lanes& lanes, Step const& step,
                                 device::PerLane<u32> const& first_twiddle, Values& values,
                                 Receive const& receive) const {
    if constexpr (std::is_same_v<Ring, FrRing>) {
      if (step.twiddles.value[kValues - 1] < data.spread_count) {
        return run_stages<1>(lanes, step, values, receive, [&](Lane lane, int k) {
          return SpreadTwiddles::read(data.spread, first_twiddle(lane) + step.twiddles.value[k]);
        });
      }
    }
    run_stages<kLead>(lanes, step, values, receive, [&](Lane lane, int k) {
      return device::as_base(data.twiddles + first_twiddle(lane))[step.twiddles.value[k]];
    });
  }

  /// Asks for the first twiddles, and only then waits to `receive` the values. Twiddle 2^t + b
  /// serves block b of stage t.
  template <int Lead, class Receive, class Read>
  CYCLOTOME_INLINE void run_stages(Lanes& lanes, Step const& step, Values& values,
                                   Receive const& receive, Read const& read) const {
    device::PerLane<decltype(read(Lane{}, 0)), Lead> twiddles;
    auto const fetch = [&](int k) {
      if (k < kValues) lanes.each([&](Lane lane) { twiddles(lane, k % Lead) = read(lane, k); });
    };
    device::unrolled<Lead + 1, 1>(fetch);
    receive();
    if (step.first_stage == kStages) return;
    u32 const ones = data.skips_ones ? step.ones : 0;
    device::unrolled<kValues, 1>([&](auto number) {
      constexpr int kNumber = decltype(number)::value;
      constexpr int kStage = std::bit_width(unsigned{kNumber}) - 1;
      // A branch around one short butterfly costs more than it saves.
      constexpr bool kMaySkip = kNumber < kValues / 2 + (sizeof(Element) > 8 ? 1 : 0);
      if (kStage == kStages - 1 || kStage >= step.first_stage) {
        if (kMaySkip && (ones >> kNumber & 1) != 0) {
          lanes.each([&](Lane lane) {
            run_block<kNumber>(lane, values, [&](Element const& b) { return ring.times_one(b); });
          });
        } else {
          lanes.each([&](Lane lane) {
            auto const w = ring.prepared(twiddles(lane, kNumber % Lead));
            run_block<kNumber>(lane, values, [&](Element const& b) { return ring.times(b, w); });
          });
        }
      }
      fetch(kNumber + Lead);
    });
  }

  /// The butterflies of one twiddle. A step's last stage always runs, so easing in that and in
  /// every second one before it leaves no longer gap.
  template <int Number, class Times>
  CYCLOTOME_INLINE void run_block(Lane lane, Values& values, Times const& times) const {
    constexpr int kStage = std::bit_width(unsigned{Number}) - 1;
    constexpr int kHalf = kValues >> (kStage + 1);
    constexpr int kFirst = 2 * kHalf * (Number - (1 << kStage));
    CYCLOTOME_UNROLL
    for (int i = kFirst; i < kFirst + kHalf; ++i) {
      Element& a = values(lane, i);
      Element& b = values(lane, i + kHalf);
      if constexpr ((kStages - kStage) % 2 == 1) a = ring.eased(a);
      ring.butterfly(a, b, times(b));
    }
  }
};

}  // namespace cyclotome::ntt
