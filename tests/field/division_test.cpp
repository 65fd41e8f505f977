#include "cyclotome/field/division.hpp"

#include "cyclotome/field/gmp.hpp"
#include "modexp/powers.hpp"

namespace cyclotome::field {

// Those of 32 bits are the GPU's.
TEMPLATE_TEST_CASE_SIG("Long division equals GMP's", "[field]",
                       ((class Word, int Count, bool IsFixed), Word, Count, IsFixed),
                       (u32, 2, true), (u32, 8, true), (u32, 12, false), (u64, 4, true),
                       (u64, 6, false)) {
  using Value = Limbs<Word, Count>;
  std::mt19937_64 random(Count);
  for (int round = 0; round < 10000; ++round) {
    mpz_class const m =
        std::max<mpz_class>(test::awkward_number(random, 1 + round % Value::kBits), 1);
    mpz_class const x = test::awkward_number(random, random() % Value::kBits + 1);
    mpz_class const y = test::awkward_number(random, Value::kBits) % m;
    auto const places = static_cast<int>(random() % (2 * Value::kBits));
    CAPTURE(m, x, y, places);
    Divisor<Word, Count, IsFixed> const divisor(to_limbs<Value>(m));
    auto const words = to_limbs<Value>(x);
    Value const rest = divisor.remainder(
        [&](int i) { return i >= 0 && i < Count ? words.word[i] : 0; }, Count, places);
    REQUIRE(to_mpz(rest) == (x << places) % m);
    REQUIRE(to_mpz(divisor.multiply(rest, to_limbs<Value>(y))) == (x << places) * y % m);
    if (m % 2 == 1) REQUIRE(to_mpz(divisor.power_of_two(places)) == (mpz_class(1) << places) % m);
  }
}

}  // namespace cyclotome::field
