// Sieves candidates q = 2kp + 1 in a team's scratch.
//
// A window's k fall into classes modulo a number that holds 4 and the first few primes. Only
// classes with q = 1 or 7 mod 8, and q prime to that modulus, are kept. A team takes one segment of
// a class.
#pragma once

#include <cmath>

#include "cyclotome/device/lanes.hpp"
#include "cyclotome/field/montgomery.hpp"

namespace cyclotome::mersenne {

inline constexpr int kSegmentBits = 1 << 18;
inline constexpr int kSegmentWords = kSegmentBits / 32;
inline constexpr u32 kMaxClassModulus = 4620;
inline constexpr u32 kMaxSegments = 1024;  ///< in one class of a window
inline constexpr u32 kLargestSievingPrime = 1'500'000;

/// Where a prime's multiples lie in one window. Each term is a fraction of the prime, in units of
/// 2^-32, so that sums are reduced as they overflow.
struct alignas(16) SievingPrime {
  u32 prime;
  u32 origin;
  u32 per_class;
  u32 per_segment;

  /// Its first multiple lies far beyond any segment.
  static CYCLOTOME_INLINE SievingPrime unused() { return {1 << 24, u32{1} << 31, 0, 0}; }

  /// A prime that could divide 2^p - 1 takes no part, so no divisor is ever struck out, and what
  /// is found does not depend on the sieve's depth. Nor does one that divides the step.
  static CYCLOTOME_INLINE SievingPrime of(u32 prime, u32 exponent, u32 class_modulus,
                                          u128 first_candidate) {
    if (prime % (2 * u64{exponent}) == 1 || exponent == prime || class_modulus % prime == 0)
      return unused();
    using Value = field::Limbs<u32, 1>;
    field::Montgomery<u32, 1> const modulo(Value{prime});
    Value const two_p = modulo.scale(modulo.to_form({exponent}), {2});
    Value const inverse_step = modulo.power(modulo.scale(two_p, {class_modulus}), prime - 2);
    Value const back = modulo.subtract({}, inverse_step);
    Value first{};
    for (int shift = 64; shift >= 0; shift -= 32) {
      first = modulo.add(modulo.to_form(first),
                         modulo.to_form({static_cast<u32>(first_candidate >> shift)}));
    }
    double const unit = 0x1p32 / prime;
    auto const fraction = [&](Value const& form) { return modulo.from_form(form).word[0] * unit; };
    double const per_class = fraction(modulo.multiply(two_p, back));
    double const per_segment = fraction(modulo.subtract({}, modulo.to_form({kSegmentBits})));
    // The origin aims at the middle of a bit, and makes up for the others' rounding in the middle
    // of their ranges. What is left of the errors then never adds up to half a bit.
    constexpr u32 kMiddleClass = kMaxClassModulus / 2;
    constexpr u32 kMiddleSegment = kMaxSegments / 2;
    static_assert((kMiddleClass + kMiddleSegment + 2) * u64{kLargestSievingPrime} < u64{1} << 32);
    double const origin = fraction(modulo.multiply(first, back)) + unit / 2 +
                          (per_class - std::rint(per_class)) * kMiddleClass +
                          (per_segment - std::rint(per_segment)) * kMiddleSegment;
    auto const word = [](double x) { return static_cast<u32>(static_cast<i64>(std::rint(x))); };
    return {prime, word(origin), word(per_class), word(per_segment)};
  }

  [[nodiscard]] CYCLOTOME_INLINE u32 first_multiple(u32 class_offset, u32 segment) const {
    u32 const fraction = origin + per_class * class_offset + per_segment * segment;
    return static_cast<u32>(u64{fraction} * prime >> 32);
  }
};

struct Segment {
  SievingPrime const* primes;  ///< the odd primes in order
  int prime_count;             ///< at least kPatternPrimes
  u32 class_offset;
  u32 index;
  int bits;

  /// Primes below 64 strike a whole word at a time.
  static constexpr int kPatternPrimes = 17;
  /// Primes below 2048 strike so often that a GPU's lanes share each.
  static constexpr int kSharedPrimes = device::kGpuScratch ? 308 : kPatternPrimes;
  /// Later primes are above kSegmentBits, and strike once at most.
  static constexpr int kRepeatingPrimes = 22999;
  static constexpr int kSpareWords = 32;
  static constexpr int kScratchWords = kSegmentWords + device::kLanes;

  [[nodiscard]] CYCLOTOME_INLINE int words() const { return (bits + 31) / 32; }

  /// Leaves bit i of scratch set if candidate i survives. Ends with a barrier.
  CYCLOTOME_INLINE void sieve(device::Lanes& lanes) const {
    lanes.need_only(words() + kSpareWords);
    write_patterns(lanes);
    lanes.team_barrier();
    int const shared = device::smaller(prime_count, int{kSharedPrimes});
    int const repeating = device::smaller(prime_count, int{kRepeatingPrimes});
    lanes.share(32 * kPatternPrimes, 32 * shared,
                [&](int i) { strike_strand(lanes, primes[i >> 5], i & 31); });
    lanes.share(shared, repeating, [&](int i) {
      SievingPrime const prime = primes[i];
      CYCLOTOME_ROLLED
      for (u32 bit = first_multiple(prime); bit < end(); bit += prime.prime) strike(lanes, bit);
    });
    // A lane waits for several primes at once, so the last few are left out. Those that miss strike
    // a spare word, which costs less than a branch.
    constexpr int kAtOnce = 4;
    constexpr int kBatch = kAtOnce * device::kLanes;
    CYCLOTOME_ROLLED
    for (int first = repeating; first + kBatch <= prime_count; first += kBatch) {
      lanes.each_in_turn([&](device::Lane lane) {
        SievingPrime const* const own = primes + first + lane.index();
        u32 const spare = 32 * (words() + lane.index() % kSpareWords);
        u32 multiples[kAtOnce];
        CYCLOTOME_UNROLL
        for (int i = 0; i < kAtOnce; ++i) multiples[i] = first_multiple(own[i * device::kLanes]);
        CYCLOTOME_UNROLL
        for (u32 const bit : multiples) strike(lanes, device::smaller(bit, spare));
      });
    }
    lanes.team_barrier();
  }

 private:
  [[nodiscard]] CYCLOTOME_INLINE u32 end() const { return bits; }
  [[nodiscard]] CYCLOTOME_INLINE u32 first_multiple(SievingPrime const prime) const {
    return prime.first_multiple(class_offset, index);
  }

  static constexpr u32 pattern_prime(int i) {
    constexpr u32 kPrimes[kPatternPrimes] = {3,  5,  7,  11, 13, 17, 19, 23, 29,
                                             31, 37, 41, 43, 47, 53, 59, 61};
    return kPrimes[i];
  }
  static constexpr u32 multiples_in_word(u32 prime) {
    u32 pattern = 0;
    for (u32 bit = 0; bit < 32; bit += prime) pattern |= u32{1} << bit;
    return pattern;
  }
  /// 0 from 32 places on.
  static CYCLOTOME_INLINE u32 shifted_up(u32 word, u32 places) {
#ifdef __CUDA_ARCH__
    return __funnelshift_lc(0, word, places);
#else
    return (places < 32 ? word : 0) << (places & 31);
#endif
  }

  CYCLOTOME_INLINE void write_patterns(device::Lanes& lanes) const {
    // Each prime's first multiple, from the start of the lane's word. An unused one's stays far
    // off.
    device::PerLane<u32, kPatternPrimes> places;
    device::unrolled<kPatternPrimes>([&](auto i) {
      constexpr u32 kPrime = pattern_prime(decltype(i)::value);
      u32 const first = first_multiple(primes[i]);
      lanes.each([&](device::Lane lane) {
        u32 const place = (first + (kPrime - 1) * 32 * lane.index()) % kPrime;
        places(lane, i) = first < kPrime ? place : first;
      });
    });
    for (int first = 0; first < words() + kSpareWords; first += device::kLanes) {
      lanes.each([&](device::Lane lane) {
        int const word = first + lane.index();
        u32 struck = shifted_up(~u32{0}, device::larger(bits - 32 * word, 0));
        device::unrolled<kPatternPrimes>([&](auto i) {
          constexpr u32 kPrime = pattern_prime(decltype(i)::value);
          constexpr u32 kPattern = multiples_in_word(kPrime);
          struck |= shifted_up(kPattern, places(lane, i));
          u32 const next = places(lane, i) - 32 * device::kLanes % kPrime;
          places(lane, i) = device::smaller(next, next + kPrime);
        });
        lanes.write(word, ~struck);
      });
    }
  }

  static CYCLOTOME_INLINE void strike(device::Lanes& lanes, u32 bit) {
    lanes.clear_bits(static_cast<int>(bit >> 5), u32{1} << (bit & 31));
  }

  /// Strikes out every 32nd multiple, from the `strand`th on. All are the same bit of their words.
  CYCLOTOME_INLINE void strike_strand(device::Lanes& lanes, SievingPrime const prime,
                                      u32 strand) const {
    u32 const bit = first_multiple(prime) + strand * prime.prime;
    auto const stride = static_cast<int>(prime.prime);
    auto const clear = [&](int word) { lanes.clear_bits(word, u32{1} << (bit & 31)); };
    auto word = static_cast<int>(bit >> 5);
    CYCLOTOME_ROLLED
    for (; word < words() - 3 * stride; word += 4 * stride) {
      CYCLOTOME_UNROLL
      for (int i = 0; i < 4; ++i) clear(word + i * stride);
    }
    CYCLOTOME_ROLLED
    for (; word < words(); word += stride) clear(word);
  }
};

}  // namespace cyclotome::mersenne
