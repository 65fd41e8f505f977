// The job sorts rows by width. A caller of the plan need not.
#include "cyclotome/modexp/plan.hpp"

#include "modexp/powers.hpp"

namespace cyclotome::modexp {

TEST_CASE("A plan takes narrow moduli, and 0, among wide ones", "[plan]") {
  u64 const bits = GENERATE(64, 128, 192, 256, 320, 1024, 4096);
  Form const form = GENERATE(Form::standard, Form::montgomery);
  test::Powers const powers(bits <= 256 ? 2000 : 70, {bits == 128 ? 512 : bits, 30, bits});
  Operands operands = powers.operands();
  std::size_t const limbs = powers.limbs[kModulus];
  std::fill_n(operands[kModulus].words.rbegin(), limbs, 0);
  device::poison = true;
  device::Arena arena({});
  auto const view = [&](Operand operand) {
    HostNumbers const& numbers = operands.at(operand);
    return Numbers(const_cast<u64*>(arena.copy_of("test", numbers.words)), powers.rows.size(),
                   numbers.limbs);
  };
  Numbers const results = view(kModulus);
  Plan plan({}, {form});
  plan.powers(view(kBase), view(kExponent), view(kModulus), results);
  std::vector<u64> words = device::download({}, device::Array<u64>(results.data(), results.size()));
  CHECK(field::from_limbs(std::span(words).last(limbs)) == 0);
  words.resize(words.size() - limbs);
  powers.compare(words, form);

  CHECK_THROWS_AS(plan.powers_of_two(Numbers("two rows", 2, 1), view(kModulus), results),
                  std::invalid_argument);
  CHECK_THROWS_AS(plan.powers_of_two(view(kExponent), Numbers("wider", 1, limbs + 1), results),
                  std::invalid_argument);
}

}  // namespace cyclotome::modexp
