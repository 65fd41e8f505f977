// The trial-factoring kernel. A team sieves a segment and then tests its survivors, so that on a
// GPU some teams' sieves use the integer units while others' tests use the FP64 units.
#pragma once

#include <array>
#include <utility>

#include "mersenne/divisor_tests.hpp"
#include "mersenne/sieve.hpp"

namespace cyclotome::mersenne {

/// A window of k whose candidates all suit one test.
struct Search {
  u128 first_candidate;
  u64 size;  ///< how many k
  u32 exponent;
  u32 class_modulus;
  Ladder ladder;
  // Its parts of the arrays that a launch's searches share.
  int first_team;
  int first_class;
  int class_count;
  int first_prime;
  int prime_count;
};

struct Hit {
  u64 k_offset;
  int search;
};

struct SearchBatch {
  Search const* searches;
  int search_count;
  u32 const* class_offsets;
  SievingPrime* primes;
  Hit* hits;
  int hit_capacity;
  int* hit_count;

  /// The last search whose part of an array starts at or before `i`.
  template <int Search::* First>
  [[nodiscard]] CYCLOTOME_INLINE int owner_of(int i) const {
    int low = 0;
    for (int high = search_count; high - low > 1;) {
      int const middle = (low + high) / 2;
      (searches[middle].*First <= i ? low : high) = middle;
    }
    return low;
  }
};

/// Fills in the batch's `primes`, one to an index.
struct PlacePrimes {
  SearchBatch batch;
  u32 const* odd_primes;

  CYCLOTOME_INLINE void operator()(int i) const {
    Search const& search = batch.searches[batch.owner_of<&Search::first_prime>(i)];
    batch.primes[i] = SievingPrime::of(odd_primes[i - search.first_prime], search.exponent,
                                       search.class_modulus, search.first_candidate);
  }
};

template <class Test>
struct DivisorSearch {
  static constexpr int kNextWordCell = Segment::kScratchWords;
  static constexpr int kScratchBytes = 4 * (kNextWordCell + 1);
  static constexpr int kResidentTeams = 4;
  /// Candidates to a lane, which share the ladder's branches.
  static constexpr int kAbreast = device::kGpuScratch ? 2 : 1;

  SearchBatch batch;

  CYCLOTOME_INLINE void operator()(device::Lanes& lanes) const {
    int const owner = batch.owner_of<&Search::first_team>(lanes.team());
    Search const search = batch.searches[owner];
    int const team = lanes.team() - search.first_team;
    u32 const class_offset = batch.class_offsets[search.first_class + team % search.class_count];
    u32 const index = team / search.class_count;
    u64 const k_offset = class_offset + u64{index} * kSegmentBits * search.class_modulus;
    if (k_offset >= search.size) return;
    u64 const left_in_class = (search.size - k_offset - 1) / search.class_modulus + 1;
    Segment const segment{batch.primes + search.first_prime, search.prime_count, class_offset,
                          index,
                          static_cast<int>(device::smaller(left_in_class, u64{kSegmentBits}))};
    lanes.once([&] { lanes.write(kNextWordCell, 0U); });
    segment.sieve(lanes);
    lanes.need_only(segment.words());

    u64 const two_p = 2 * u64{search.exponent};
    auto tests = tests_for(std::make_index_sequence<kAbreast>(),
                           search.first_candidate + u128{k_offset} * two_p,
                           two_p * search.class_modulus, search.ladder);
    test_survivors(lanes, segment.words(), search.ladder, tests, [&](int survivor) {
      int const slot = Kokkos::atomic_fetch_add(batch.hit_count, 1);
      if (slot < batch.hit_capacity)
        batch.hits[slot] = {k_offset + u64{search.class_modulus} * survivor, owner};
    });
  }

 private:
  using Tests = std::array<Test, kAbreast>;

  template <std::size_t... I>
  static CYCLOTOME_INLINE Tests tests_for(std::index_sequence<I...> /*places*/, u128 first,
                                          u64 step, Ladder const& ladder) {
    return {(static_cast<void>(I), Test(first, step, ladder))...};
  }

  /// Most words of the sieve are dealt out. Lanes take the rest as they need them, so all stay busy
  /// until the last few.
  template <class Report>
  static CYCLOTOME_INLINE void test_survivors(device::Lanes& lanes, int words, Ladder ladder,
                                              Tests& tests, Report const& report) {
    constexpr int kNone = -1;
    PerLane<u32> untested;
    PerLane<int> word;
    PerLane<int, kAbreast> survivors;
    int const dealt = words / device::kLanes * 7 / 8 * device::kLanes;
    lanes.each([&](Lane lane) {
      untested(lane) = 0;
      word(lane) = lane.index() - device::kLanes;
    });
    auto const next = [&](Lane lane) {
      while (untested(lane) == 0) {
        word(lane) += device::kLanes;
        if (word(lane) >= dealt) {
          word(lane) = dealt + static_cast<int>(lanes.fetch_and_increment(kNextWordCell));
          if (word(lane) >= words) return kNone;
        }
        untested(lane) = lanes.read<u32>(word(lane));
      }
      int const bit = device::bit_length(untested(lane)) - 1;
      untested(lane) ^= u32{1} << bit;
      return 32 * word(lane) + bit;
    };
    auto const take_next = [&](Lane lane) {
      CYCLOTOME_UNROLL
      for (int i = 0; i < kAbreast; ++i) survivors(lane, i) = next(lane);
      return survivors(lane, 0) != kNone;
    };
    auto const each_test = [&](auto const& f) {
      device::unrolled<kAbreast>([&](auto i) { lanes.each([&](Lane lane) { f(lane, i); }); });
    };
    while (lanes.any(take_next)) {
      each_test(
          [&](Lane lane, int i) { tests[i].start(lane, device::larger(survivors(lane, i), 0)); });
      CYCLOTOME_ROLLED
      for (u32 bit = u32{1} << ladder.steps >> 1; bit != 0; bit >>= 1) {
        if ((ladder.doublings & bit) != 0) {
          each_test([&](Lane lane, int i) { tests[i].template square<true>(lane); });
        } else {
          each_test([&](Lane lane, int i) { tests[i].template square<false>(lane); });
        }
      }
      lanes.each_in_turn([&](Lane lane) {
        CYCLOTOME_UNROLL
        for (int i = 0; i < kAbreast; ++i) {
          if (tests[i].divides(lane) && survivors(lane, i) != kNone) report(survivors(lane, i));
        }
      });
    }
  }
};

}  // namespace cyclotome::mersenne
