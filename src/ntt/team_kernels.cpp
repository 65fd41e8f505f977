#include "ntt/team_kernels.hpp"

#include "cyclotome/device/launch.hpp"
#include "ntt/pass_kernel.hpp"

namespace cyclotome::ntt {
namespace {

using device::Lane;
using device::Lanes;

/// Ring60 and FrRing spare a GPU's multiplier of 32 bits. A CPU runs them only to test them.
constexpr bool kUsesGpuRings = device::kGpuScratch;

template <class Element>
constexpr bool kUsesFrRing = kUsesGpuRings && std::is_same_v<Element, curve::Fr>;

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
    if (field.modulus() >> 31 == 0) return launch(Ring31(field));
    launch(StrictRing<u32>(field));
  } else if constexpr (std::is_same_v<Element, u64>) {
    LaneField64 const in_lanes(field.modulus());
    if constexpr (kUsesGpuRings) {
      if (Ring60::suits(field.modulus())) return launch(Ring60(field.modulus()));
    }
    if (field.modulus() >> 62 == 0) return launch(Ring62(in_lanes));
    if (field.modulus() == kGoldilocks) return launch(GoldilocksRing<>());
    launch(StrictRing<u64, LaneField64>(in_lanes));
  } else if constexpr (kUsesFrRing<Element>) {
    launch(FrRing());
  } else {
    launch(StrictRing<Element>(field));
  }
}

template <class Element>
device::Array<std::byte> TeamKernels<Element>::spread([[maybe_unused]] device::Space const& space,
                                                      [[maybe_unused]] Element const* twiddles,
                                                      [[maybe_unused]] u32 count) {
  if constexpr (kUsesFrRing<Element>) {
    return SpreadTwiddles::make(space, twiddles, count);
  } else {
    return {};
  }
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
