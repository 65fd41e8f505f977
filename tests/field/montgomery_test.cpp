#include "cyclotome/field/montgomery.hpp"

#include "cyclotome/field/gmp.hpp"
#include "cyclotome/field/self_check.hpp"
#include "test.hpp"

namespace cyclotome::field {

// The first three are the GPU's limbs.
TEMPLATE_TEST_CASE_SIG("Montgomery arithmetic equals GMP's", "[field]",
                       ((class Word, int Count), Word, Count), (u32, 2), (u32, 3), (u32, 4),
                       (u32, 1), (u64, 1), (u64, 2), (u64, 4), (u64, 6)) {
  using Value = Limbs<Word, Count>;
  gmp_randclass random(gmp_randinit_default);
  gmp_randstate_t runs;
  gmp_randinit_default(runs);
  // Long runs of ones and zeros reach the rare carries.
  auto const draw = [&](int bits) {
    mpz_class value;
    mpz_rrandomb(value.get_mpz_t(), runs, bits);
    return random.get_z_bits(1) == 0 ? value : mpz_class(random.get_z_bits(bits));
  };
  for (int round = 0; round < 40000 / std::max(Count, 2); ++round) {
    mpz_class const m = draw(round % 2 == 0 ? Value::kBits : 1 + round / 2 % Value::kBits) | 1;
    mpz_class const x = draw(Value::kBits);
    mpz_class const y = draw(Value::kBits);
    CAPTURE(m, x, y);
    Montgomery<Word, Count> const modulo(to_limbs<Value>(m));
    auto const plain = [&](Value const& form) { return to_mpz(modulo.from_form(form)); };
    Value const a = modulo.to_form(to_limbs<Value>(x));
    Value const b = modulo.to_form(to_limbs<Value>(y));
    mpz_class power;
    mpz_powm_ui(power.get_mpz_t(), x.get_mpz_t(), round, m.get_mpz_t());
    REQUIRE(to_mpz(a) == (x << Value::kBits) % m);
    REQUIRE(plain(modulo.add(a, b)) == (x + y) % m);
    REQUIRE(plain(modulo.subtract(a, b)) == (x + y * (m - 1)) % m);
    REQUIRE(plain(modulo.multiply(a, b)) == x * y % m);
    if ((m >> (Value::kBits - 1)) == 0) {
      mpz_class const loose = to_mpz(modulo.multiply_loosely(a, to_limbs<Value>(y)));
      REQUIRE((loose < 2 * m && loose % m == x * y % m));
    }
    REQUIRE(plain(modulo.doubled_if(a, round % 3 == 0)) == x * (round % 3 == 0 ? 2 : 1) % m);
    REQUIRE(plain(modulo.square(a)) == x * x % m);
    REQUIRE(plain(modulo.scale(a, to_limbs<Value>(y))) == x * y % m);
    REQUIRE(plain(modulo.power(a, round)) == power);
  }
  gmp_randclear(runs);
}

TEST_CASE("A modulus can be fixed at compile time", "[field]") {
  using Value = Montgomery96::Value;
  constexpr Montgomery96 kModulo(Value::of((u128{1} << 89) - 1));
  STATIC_REQUIRE(kModulo.from_form(kModulo.power(kModulo.to_form(Value::of(2)), 95)) ==
                 Value::of(64));
}

TEST_CASE("Edge values agree with GMP in a kernel", "[field]") {
  CHECK(montgomery_mismatches() == 0);
}

}  // namespace cyclotome::field
