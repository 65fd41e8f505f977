#include "cyclotome/curve/self_check.hpp"

#include "cyclotome/curve/fields.hpp"
#include "field/edge_values.hpp"

namespace cyclotome::curve {
namespace {

constexpr int kOperations = 11;

template <class Field>
struct EveryOperation {
  using Value = Field::Value;

  CYCLOTOME_INLINE void operator()(Value const& first, Value const& second, Value* out) const {
    Field const a = Field::of(first);
    Field const b = Field::of(second);
    // An inversion is hundreds of products, so each value has only one.
    Field const results[kOperations] = {a + b,
                                        a - b,
                                        -a,
                                        a * b,
                                        a.squared(),
                                        first == second ? a.inverse() : a,
                                        a.template times<2>(),
                                        a.template times<3>(),
                                        a.template times<4>(),
                                        a.template times<8>(),
                                        a.template times<12>()};
    for (int i = 0; i < kOperations; ++i) out[i] = results[i].plain();
  }
};

template <class Prime, class Word>
int mismatches() {
  using Field = field::PrimeField<Prime, Word>;
  mpz_class const modulus(std::string(Prime::kHex), 16);
  gmp_randclass random(gmp_randinit_default);
  auto const expected = [&](mpz_class const& a, mpz_class const& b) {
    mpz_class inverse = a;
    if (a == b && a % modulus != 0)
      mpz_invert(inverse.get_mpz_t(), a.get_mpz_t(), modulus.get_mpz_t());
    return std::array<mpz_class, kOperations>{a + b, a - b, -a,    a * b, a * a, inverse,
                                              2 * a, 3 * a, 4 * a, 8 * a, 12 * a};
  };
  return field::mismatches_over_pairs<typename Field::Value, kOperations>(
      modulus, random, EveryOperation<Field>{}, expected);
}

}  // namespace

int field_mismatches() {
  return mismatches<CoordinatePrime, u32>() + mismatches<CoordinatePrime, u64>() +
         mismatches<ScalarPrime, u32>() + mismatches<ScalarPrime, u64>();
}

}  // namespace cyclotome::curve
