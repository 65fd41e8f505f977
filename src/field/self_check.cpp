#include "cyclotome/field/self_check.hpp"

#include <array>
#include <set>

#include "cyclotome/device/memory.hpp"
#include "cyclotome/field/gmp.hpp"
#include "cyclotome/field/montgomery.hpp"

namespace cyclotome::field {
namespace {

constexpr int kOperations = 6;

template <class Modulo>
struct EveryOperation {
  using Value = typename Modulo::Value;
  Value modulus;
  device::Array<Value> operands;
  device::Array<Value> results;

  CYCLOTOME_INLINE void operator()(int pair) const {
    int const count = static_cast<int>(operands.size());
    Modulo const modulo(modulus);
    Value const plain = operands(pair % count);
    Value const a = modulo.to_form(operands(pair / count));
    Value const b = modulo.to_form(plain);
    Value* const out = &results(kOperations * pair);
    out[0] = a;
    out[1] = modulo.from_form(modulo.add(a, b));
    out[2] = modulo.from_form(modulo.subtract(a, b));
    out[3] = modulo.from_form(modulo.multiply(a, b));
    out[4] = modulo.from_form(modulo.square(a));
    out[5] = modulo.from_form(modulo.scale(a, plain));
  }
};

/// Single bits, runs of ones and limb borders; values whose forms are those; and random ones.
std::vector<mpz_class> operands_for(mpz_class const& modulus, int bits, gmp_randclass& random) {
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

template <class Modulo>
int mismatches(mpz_class const& modulus, gmp_randclass& random) {
  using Value = typename Modulo::Value;
  std::vector<mpz_class> const operands = operands_for(modulus, Value::kBits, random);
  std::vector<Value> limbs(operands.size());
  std::transform(operands.begin(), operands.end(), limbs.begin(), to_limbs<Value>);
  std::size_t const pairs = limbs.size() * limbs.size();

  device::Space const space;
  EveryOperation<Modulo> const kernel{
      to_limbs<Value>(modulus), device::Array<Value>("cyclotome::field::operands", limbs.size()),
      device::Array<Value>("cyclotome::field::results", kOperations * pairs)};
  device::upload(space, limbs, kernel.operands);
  Kokkos::parallel_for("cyclotome::field::self_check",
                       Kokkos::RangePolicy<device::Space>(space, 0, pairs), kernel);
  std::vector<Value> const results = device::download(space, kernel.results);

  int wrong = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    mpz_class const& a = operands[pair / operands.size()];
    mpz_class const& b = operands[pair % operands.size()];
    std::array<mpz_class, kOperations> const expected{
        a << Value::kBits, a + b, a + b * (modulus - 1), a * b, a * a, a * b};
    for (int i = 0; i < kOperations; ++i) {
      wrong += static_cast<int>(to_mpz(results[kOperations * pair + i]) != expected[i] % modulus);
    }
  }
  return wrong;
}

template <class Modulo>
int mismatches_at_every_size(gmp_randclass& random) {
  constexpr int kBits = Modulo::Value::kBits;
  int wrong = 0;
  for (int const bits : {1, 2, 31, 32, 33, kBits - 33, kBits - 32, kBits - 1, kBits}) {
    mpz_class const top = mpz_class(1) << (bits - 1);
    for (mpz_class const& low : std::array<mpz_class, 3>{0, top - 1, random.get_z_range(top)}) {
      wrong += mismatches<Modulo>(top | low | 1, random);
    }
  }
  return wrong;
}

}  // namespace

int montgomery_mismatches() {
  gmp_randclass random(gmp_randinit_default);
  return mismatches_at_every_size<Montgomery64>(random) +
         mismatches_at_every_size<Montgomery96>(random) +
         mismatches_at_every_size<Montgomery128>(random);
}

}  // namespace cyclotome::field
