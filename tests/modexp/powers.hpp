// Seeded powers, and their judge.
#pragma once

#include <random>

#include "cyclotome/field/wide_integers.hpp"
#include "cyclotome/modexp/exponentiator.hpp"
#include "test.hpp"

namespace cyclotome::test {

/// Random limbs, or limbs of all zeros and all ones, which reach the rare carries and corrections.
inline mpz_class awkward_number(std::mt19937_64& random, u64 bits) {
  std::vector<u64> limbs(bits / 64 + 1);
  u64 const kind = random() % 4;
  for (u64& limb : limbs) {
    u64 const choices[] = {0, ~u64{0}, u64{1} << random() % 64, ~u64{0} << random() % 64};
    limb = kind == 0 ? ~u64{0} : kind == 1 ? choices[random() % 4] : random();
  }
  return field::from_limbs(limbs) % (mpz_class(1) << bits);
}

struct Powers {
  std::vector<std::array<mpz_class, 3>> rows;
  std::array<std::size_t, 3> limbs{};

  /// Half of the numbers fill their limbs, and a fifth of the moduli are even.
  Powers(std::size_t count, std::array<u64, 3> const& bits) : rows(count) {
    std::mt19937_64 random(count + bits[0] + bits[1] + bits[2]);
    for (auto& row : rows) {
      for (int i = 0; i < 3; ++i) {
        limbs.at(i) = (bits.at(i) + 63) / 64;
        row.at(i) = awkward_number(random, random() % 2 == 0 ? bits.at(i) : random() % bits.at(i));
      }
      if (random() % 5 != 0 || row[2] == 0) row[2] |= 1;
      if (random() % 16 == 0 && bits[0] >= bits[2]) row[0] = row[2] - random() % 2;
    }
  }

  [[nodiscard]] modexp::Operands operands() const {
    modexp::Operands all;
    for (int i = 0; i < 3; ++i) {
      all.at(i) = {std::vector<u64>(rows.size() * limbs.at(i)), limbs.at(i)};
      for (std::size_t row = 0; row < rows.size(); ++row)
        field::write_limbs(rows[row].at(i), {&all.at(i).words[row * limbs.at(i)], limbs.at(i)});
    }
    return all;
  }

  void check(modexp::Options const& options) const {
    std::vector<u64> results(rows.size() * limbs[2], 0xa5);
    modexp::Exponentiator(options, false).run(operands(), results);
    compare(results, options.form);
  }

  void compare(std::vector<u64> const& results, modexp::Form form) const {
    for (std::size_t row = 0; row < results.size() / limbs[2]; ++row) {
      auto const& [base, exponent, modulus] = rows[row];
      mpz_class expected = field::power_modulo(base, exponent, modulus);
      if (form == modexp::Form::montgomery) expected = (expected << 64 * limbs[2]) % modulus;
      mpz_class const result = field::from_limbs({&results[row * limbs[2]], limbs[2]});
      if (result != expected)
        FAIL(base << " ^ " << exponent << " mod " << modulus << ": " << result);
    }
    SUCCEED();
  }

  void set_bases_to_two() {
    for (auto& row : rows) row[0] = 2;
  }
};

}  // namespace cyclotome::test
