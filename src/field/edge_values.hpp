// Runs field operations on the device over all pairs of edge and random values, against GMP.
#pragma once

#include <algorithm>
#include <array>
#include <set>

#include "cyclotome/device/for_each.hpp"
#include "cyclotome/device/memory.hpp"
#include "cyclotome/field/gmp.hpp"

namespace cyclotome::field {

/// Single bits, runs of ones and limb borders; values whose forms are those; and random ones.
inline std::vector<mpz_class> operands_for(mpz_class const& modulus, int bits,
                                           gmp_randclass& random) {
  mpz_class const radix = mpz_class(1) << bits;
  mpz_class from_form;
  mpz_invert(from_form.get_mpz_t(), radix.get_mpz_t(), modulus.get_mpz_t());
  std::set<mpz_class> values{0, modulus - 1, modulus / 2, modulus, radix - 1};
  for (int border = 0; border < bits; border += 32) {
    mpz_class const bit = mpz_class(1) << border;
    values.insert({bit, bit - 1, bit << 31, radix - bit, random.get_z_range(modulus)});
  }
  for (mpz_class const& value : std::set(values)) values.insert(value * from_form % modulus);
  return {values.begin(), values.end()};
}

template <class Value, int Count, class Operations>
struct OverPairs {
  Operations operations;
  device::Array<Value> operands;
  device::Array<Value> results;

  CYCLOTOME_INLINE void operator()(i64 pair) const {
    operations(operands(pair / operands.size()), operands(pair % operands.size()),
               &results(Count * pair));
  }
};

/// operations(a, b, out) gives `Count` plain results, and expected(a, b) the same before reduction.
template <class Value, int Count, class Operations, class Expected>
int mismatches_over_pairs(mpz_class const& modulus, gmp_randclass& random,
                          Operations const& operations, Expected const& expected) {
  std::vector<mpz_class> const operands = operands_for(modulus, Value::kBits, random);
  std::vector<Value> limbs(operands.size());
  std::transform(operands.begin(), operands.end(), limbs.begin(), to_limbs<Value>);
  std::size_t const pairs = limbs.size() * limbs.size();

  device::Space const space;
  OverPairs<Value, Count, Operations> const kernel{
      operations, device::copy_of("cyclotome::field::operands", space, limbs),
      device::uninitialized<Value>("cyclotome::field::results", Count * pairs)};
  device::for_each("cyclotome::field::self_check", space, pairs, kernel);
  std::vector<Value> const results = device::download(space, kernel.results);

  int wrong = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    std::array<mpz_class, Count> const values =
        expected(operands[pair / operands.size()], operands[pair % operands.size()]);
    for (int i = 0; i < Count; ++i) {
      wrong += static_cast<int>(to_mpz(results[Count * pair + i]) !=
                                (values[i] % modulus + modulus) % modulus);
    }
  }
  return wrong;
}

}  // namespace cyclotome::field
