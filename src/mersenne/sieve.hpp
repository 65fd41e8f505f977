// Sieves candidates q = 2kp + 1 in a team's scratch.
//
// A window's k fall into classes modulo a number that holds 4 and the first few primes. Only
// classes with q = 1 or 7 mod 8, and q prime to that modulus, are kept. A team takes one segment of
// a class.
#pragma once

#include "cyclotome/device/lanes.hpp"
#include "cyclotome/field/montgomery.hpp"

namespace cyclotome::mersenne {

inline constexpr int kSegmentBits = 1 << 18;
inline constexpr int kSegmentWords = kSegmentBits / 32;

/// Where a prime's multiples lie in one window. Each term is multiplied by 2^32 modulo the prime,
/// so that one Montgomery reduction gives the first multiple in any segment of any class.
struct alignas(16) SievingPrime {
  u32 prime;  ///< 0 if it takes no part
  u32 origin;
  u32 per_class;
  u32 per_segment;

  /// A prime that could divide 2^p - 1 takes no part, so no divisor is ever struck out, and what
  /// is found does not depend on the sieve's depth. Nor does one that divides the step.
  static CYCLOTOME_INLINE SievingPrime of(u32 prime, u32 exponent, u32 class_modulus,
                                          u128 first_candidate) {
    if (prime % (2 * u64{exponent}) == 1 || exponent == prime || class_modulus % prime == 0)
      return {};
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
    return {prime, modulo.multiply(first, back).word[0], modulo.multiply(two_p, back).word[0],
            modulo.subtract({}, modulo.to_form({kSegmentBits})).word[0]};
  }

  /// Needs class_offset + segment < 2^32.
  [[nodiscard]] CYCLOTOME_INLINE u32 first_multiple(u32 class_offset, u32 segment) const {
    u64 const sum = origin + u64{per_class} * class_offset + u64{per_segment} * segment;
    return field::MontgomeryReducer<u32, 1>({prime})
        .reduce({static_cast<u32>(sum), static_cast<u32>(sum >> 32)})
        .word[0];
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
  /// Primes below 2048 strike so often that a group of lanes shares each.
  static constexpr int kSharedPrimes = 308;
  static constexpr int kScratchWords = kSegmentWords + kPatternPrimes;

  [[nodiscard]] CYCLOTOME_INLINE int words() const { return (bits + 31) / 32; }

  /// Leaves bit i of scratch set if candidate i survives. Ends with a barrier.
  CYCLOTOME_INLINE void sieve(device::Lanes& lanes) const {
    lanes.share(0, kPatternPrimes, [&](int i) {
      lanes.write(kSegmentWords + i,
                  primes[i].prime == 0 ? kUnused : primes[i].first_multiple(class_offset, index));
    });
    lanes.team_barrier();
    for (int first = 0; first < words(); first += device::kLanes) {
      lanes.each([&](device::Lane lane) {
        lanes.write(first + lane.index(), patterned_word(lanes, first + lane.index()));
      });
    }
    lanes.team_barrier();
    int const shared = device::smaller(prime_count, int{kSharedPrimes});
    lanes.share_among_groups(kPatternPrimes, shared, [&](int i, int member, int members) {
      strike(lanes, primes[i], member, members);
    });
    lanes.share(shared, prime_count, [&](int i) { strike(lanes, primes[i], 0, 1); });
    lanes.team_barrier();
  }

 private:
  static constexpr u32 kUnused = ~u32{0};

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

  CYCLOTOME_INLINE u32 patterned_word(device::Lanes& lanes, int word) const {
    int const spare = device::larger(0, 32 * word + 32 - bits);
    u32 survivors = spare < 32 ? ~u32{0} >> (spare & 31) : 0;
    device::unrolled<kPatternPrimes>([&](auto i) {
      constexpr u32 kPrime = pattern_prime(decltype(i)::value);
      constexpr u32 kPattern = multiples_in_word(kPrime);
      u32 const first = lanes.read<u32>(kSegmentWords + i);
      u32 const shift = (first + (kPrime - 1) * 32 * word) % kPrime;
      survivors &= ~((first != kUnused && shift < 32 ? kPattern : 0) << (shift & 31));
    });
    return survivors;
  }

  /// Strikes out every `every`th multiple, from the `skip`th on.
  CYCLOTOME_INLINE void strike(device::Lanes& lanes, SievingPrime const prime, u32 skip,
                               u32 every) const {
    if (prime.prime == 0) return;
    auto const end = static_cast<u32>(bits);
    for (u32 bit = prime.first_multiple(class_offset, index) + skip * prime.prime; bit < end;
         bit += every * prime.prime) {
      lanes.clear_bits(static_cast<int>(bit >> 5), u32{1} << (bit & 31));
    }
  }
};

}  // namespace cyclotome::mersenne
