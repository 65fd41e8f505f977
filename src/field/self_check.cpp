#include "cyclotome/field/self_check.hpp"

#include "cyclotome/field/montgomery.hpp"
#include "field/edge_values.hpp"

namespace cyclotome::field {
namespace {

constexpr int kOperations = 6;

template <class Modulo>
struct EveryOperation {
  using Value = Modulo::Value;
  Value modulus;

  CYCLOTOME_INLINE void operator()(Value const& first, Value const& plain, Value* out) const {
    Modulo const modulo(modulus);
    Value const a = modulo.to_form(first);
    Value const b = modulo.to_form(plain);
    out[0] = a;
    out[1] = modulo.from_form(modulo.add(a, b));
    out[2] = modulo.from_form(modulo.subtract(a, b));
    out[3] = modulo.from_form(modulo.multiply(a, b));
    out[4] = modulo.from_form(modulo.square(a));
    out[5] = modulo.from_form(modulo.scale(a, plain));
  }
};

template <class Modulo>
int mismatches(mpz_class const& modulus, gmp_randclass& random) {
  using Value = Modulo::Value;
  return mismatches_over_pairs<Value, kOperations>(
      modulus, random, EveryOperation<Modulo>{to_limbs<Value>(modulus)},
      [](mpz_class const& a, mpz_class const& b) {
        return std::array<mpz_class, kOperations>{
            a << Value::kBits, a + b, a - b, a * b, a * a, a * b};
      });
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
