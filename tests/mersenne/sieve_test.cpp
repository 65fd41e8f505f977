// A bit struck in error is a factor missed, so the sieve is held against the definition.
#include "mersenne/sieve.hpp"

#include <span>

#include "cyclotome/device/launch.hpp"
#include "device/faults.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

constexpr u128 kFirstK = u128{762832516479103} << 9;

struct Window {
  u32 exponent;
  u32 class_modulus;

  [[nodiscard]] u128 candidate(u32 class_offset, u32 segment, u32 bit) const {
    u64 const place = u64{segment} * kSegmentBits + bit;
    return 2 * (kFirstK + class_offset + u128{place} * class_modulus) * exponent + 1;
  }
  [[nodiscard]] SievingPrime place(u32 prime) const {
    return SievingPrime::of(prime, exponent, class_modulus, candidate(0, 0, 0));
  }
  [[nodiscard]] bool sieves_by(u32 prime) const {
    return prime % (2 * exponent) != 1 && prime != exponent && class_modulus % prime != 0;
  }
};

std::vector<u32> odd_primes() {
  std::vector<u32> primes;
  std::vector<bool> is_composite(kLargestSievingPrime + 1);
  for (u32 n = 3; n <= kLargestSievingPrime; n += 2) {
    if (is_composite[n]) continue;
    primes.push_back(n);
    for (u32 multiple = n; multiple <= kLargestSievingPrime; multiple += n)
      is_composite[multiple] = true;
  }
  return primes;
}

struct SieveOnly {
  static constexpr int kScratchBytes = 4 * Segment::kScratchWords;
  static constexpr int kResidentTeams = 1;

  Segment segment;
  u32* words;

  CYCLOTOME_INLINE void operator()(device::Lanes& lanes) const {
    lanes.share(0, Segment::kScratchWords, [&](int i) { lanes.write(i, 0xa5a5a5a5); });
    lanes.team_barrier();
    segment.sieve(lanes);
    lanes.share(0, segment.words(), [&](int i) { words[i] = lanes.read<u32>(i); });
  }
};

}  // namespace

TEST_CASE("Every prime's first multiple is exact in the farthest classes and segments", "[sieve]") {
  Window const window{GENERATE(51027377U, 140000041U), kMaxClassModulus};
  int wrong = 0;
  for (u32 const prime : odd_primes()) {
    if (!window.sieves_by(prime)) continue;
    SievingPrime const placed = window.place(prime);
    for (u32 const class_offset : {0U, kMaxClassModulus - 1}) {
      for (u32 const segment : {0U, kMaxSegments - 1}) {
        u32 const bit = placed.first_multiple(class_offset, segment);
        wrong += static_cast<int>(bit >= prime ||
                                  window.candidate(class_offset, segment, bit) % prime != 0);
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("A segment loses just the multiples of its primes", "[sieve]") {
  constexpr u32 kClassOffset = 3;
  constexpr u32 kIndex = 900;
  Window const window = GENERATE(Window{140000041, kMaxClassModulus}, Window{29, 4});
  int const bits = GENERATE(1, 8191, 100'001, int{kSegmentBits});
  int const count = GENERATE(int{Segment::kPatternPrimes}, 200, Segment::kRepeatingPrimes + 2048);
  CAPTURE(window.exponent, bits, count);

  std::vector<SievingPrime> placed;
  std::vector<u32> expected((bits + 31) / 32);
  for (int bit = 0; bit < bits; ++bit) expected[bit / 32] |= u32{1} << bit % 32;
  static std::vector<u32> const kPrimes = odd_primes();
  for (u32 const prime : std::span(kPrimes).first(count)) {
    placed.push_back(window.place(prime));
    if (!window.sieves_by(prime)) continue;
    u32 const first = placed.back().first_multiple(kClassOffset, kIndex);
    if (first >= prime || window.candidate(kClassOffset, kIndex, first) % prime != 0) FAIL(prime);
    for (u32 bit = first; std::cmp_less(bit, bits); bit += prime)
      expected[bit / 32] &= ~(u32{1} << bit % 32);
  }

  device::Arena arena({});
  Segment const segment{arena.copy_of("test", placed), count, kClassOffset, kIndex, bits};
  device::Array<u32> const words("test", expected.size());
  CHECK(device::faults_in(
            [&] { device::launch("test", {}, 1, SieveOnly{segment, words.data()}); }) == 0);
  CHECK((device::download({}, words) == expected));
}

}  // namespace cyclotome::mersenne
