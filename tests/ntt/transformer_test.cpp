// Every field of numbers, against sums by the definition in GMP.
#include "cyclotome/ntt/transformer.hpp"

#include <bit>
#include <map>
#include <random>

#include "cyclotome/device/capacity.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "ntt/orders.hpp"
#include "test.hpp"

namespace cyclotome::ntt {
namespace {

using Numbers = std::vector<mpz_class>;
using Words = std::vector<u64>;

/// The largest prime below 2^bits that has a root of this order.
mpz_class prime_under(int bits, u64 order) {
  mpz_class prime = ((mpz_class(1) << bits) - 2) / order * order + 1;
  while (mpz_probab_prime_p(prime.get_mpz_t(), 25) == 0) prime -= order;
  return prime;
}

/// Both sides of each border between rings, and the named fields.
Numbers moduli_with_order(u64 order) {
  Numbers moduli{kGoldilocks, bls12_381_r()};
  if ((kBabyBear - 1) % order == 0) moduli.emplace_back(kBabyBear);
  for (int const bits : {31, 32, 33, 34, 60, 61, 62, 63, 64, 65, 128}) {
    if (bits > 34 || order <= 1 << 25) moduli.push_back(prime_under(bits, order));
  }
  return moduli;
}

/// One for each kernel.
Numbers ring_moduli(u64 order) {
  Numbers moduli{kGoldilocks, bls12_381_r()};
  for (int const bits : {31, 32, 60, 62, 64, 128}) {
    if (bits > 32 || order <= 1 << 25) moduli.push_back(prime_under(bits, order));
  }
  return moduli;
}

Task task_for(mpz_class const& modulus, u64 length) {
  return {modulus, false, length, find_generator(modulus)};
}

Words words_of(Task const& task, Numbers const& numbers) {
  std::size_t const limbs = field::limbs_in(task.modulus);
  Words words(numbers.size() * limbs);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    field::write_limbs(numbers[i], {&words[i * limbs], limbs});
  return words;
}

Words result_of(Task const& task, Words const& input, Words const& other = {}) {
  auto const bytes = [](Words const& words) {
    return std::span(reinterpret_cast<std::uint8_t const*>(words.data()), 8 * words.size());
  };
  Words output(input.size(), 0xa5);
  int const failures = make_transformer(task)->run(
      bytes(input), bytes(other),
      {reinterpret_cast<std::uint8_t*>(output.data()), 8 * output.size()});
  CHECK(failures == task.injected_faults);
  return output;
}

/// A quarter of them lie at the ends of the range.
Numbers random_numbers(mpz_class const& modulus, u64 count) {
  static gmp_randclass random(gmp_randinit_default);
  Numbers numbers(count);
  for (mpz_class& number : numbers) {
    u64 const kind = mpz_class(random.get_z_bits(3)).get_ui();
    number = kind < 2 ? mpz_class(kind * (modulus - 1)) : random.get_z_range(modulus);
  }
  return numbers;
}

mpz_class root_for(Task const& task, u64 order) {
  return field::power_modulo(task.generator, (task.modulus - 1) / order, task.modulus);
}

/// out[j] is the sum of in[i] * coset^i * w^(i * j).
Numbers evaluated(Task const& task, Numbers row) {
  mpz_class const root = root_for(task, task.length);
  Numbers roots{1};
  mpz_class shift = 1;
  for (mpz_class& coefficient : row) {
    roots.emplace_back(roots.back() * root % task.modulus);
    coefficient = coefficient * shift % task.modulus;
    shift = shift * task.coset % task.modulus;
  }
  Numbers values(row.size());
  for (u64 j = 0; j < row.size(); ++j) {
    for (u64 i = 0, k = 0; i < row.size(); ++i, k += j - (k + j >= row.size() ? row.size() : 0))
      mpz_addmul(values[j].get_mpz_t(), row[i].get_mpz_t(), roots[k].get_mpz_t());
    values[j] %= task.modulus;
  }
  return values;
}

/// The row times 1, 2 ... `count`.
Numbers multiples(Task const& task, Numbers const& row, u64 count) {
  Numbers rows;
  for (u64 factor = 1; factor <= count; ++factor) {
    for (mpz_class const& number : row) rows.emplace_back(number * factor % task.modulus);
  }
  return rows;
}

void check_against_definition(Task task) {
  // Short rows fill a tile and part of another.
  u64 const rows = 4096 / task.length + 2;
  Numbers const row = random_numbers(task.modulus, task.length);
  Words const coefficients = words_of(task, multiples(task, row, rows));
  Numbers const natural = multiples(task, evaluated(task, row), rows);
  for (Order const order : {Order::natural, Order::bit_reversed}) {
    if (order == Order::bit_reversed && !std::has_single_bit(task.length)) continue;
    Words const values = words_of(task, test::in_order(natural, task.length, order));
    for (Backend const backend : {Backend::staged, Backend::reference}) {
      CAPTURE(task.modulus, task.length, task.coset, order, backend);
      task.order = order;
      task.backend = backend;
      task.operation = Operation::forward;
      CHECK((result_of(task, coefficients) == values));
      task.operation = Operation::inverse;
      CHECK((result_of(task, values) == coefficients));
    }
  }
}

/// A long row is judged at a few points by Horner's rule, and everywhere by the built-in check.
void check_samples(Task task) {
  std::size_t const limbs = field::limbs_in(task.modulus);
  std::mt19937_64 random(task.length);
  Words coefficients(task.length * limbs);
  u64 const top = mpz_getlimbn(task.modulus.get_mpz_t(), static_cast<mp_size_t>(limbs - 1));
  for (u64 i = 0; i < coefficients.size(); ++i)
    coefficients[i] = (i + 1) % limbs == 0 ? random() % top : random();
  std::map<u64, mpz_class> samples{{random() % task.length, 0}, {random() % task.length, 0}};
  for (auto& [j, sum] : samples) {
    mpz_class const x =
        task.coset * field::power_modulo(root_for(task, task.length), j, task.modulus);
    mpz_t term;
    for (u64 i = task.length; i-- > 0;) {
      sum *= x;
      mpz_add(sum.get_mpz_t(), sum.get_mpz_t(),
              mpz_roinit_n(term, &coefficients[i * limbs], static_cast<mp_size_t>(limbs)));
      sum %= task.modulus;
    }
  }
  for (Order const order : {Order::natural, Order::bit_reversed}) {
    CAPTURE(task.modulus, task.length, task.coset, order);
    task.order = order;
    task.operation = Operation::forward;
    Words const values = result_of(task, coefficients);
    for (auto const& [j, sum] : samples)
      CHECK(field::from_limbs({&values[test::place_of(j, task.length, order) * limbs], limbs}) ==
            sum);
    task.operation = Operation::inverse;
    CHECK((result_of(task, values) == coefficients));
  }
}

void check_samples(mpz_class const& modulus, int bits) {
  Task task = task_for(modulus, u64{1} << bits);
  task.coset = bits % 2 == 0 ? 1 : 3;
  check_samples(task);
}

Numbers schoolbook(Task const& task, Numbers const& a, Numbers const& b) {
  Numbers product(a.size());
  for (u64 i = 0; i < a.size(); ++i) {
    u64 const first = i - i % task.length;
    for (u64 j = 0; j < task.length; ++j) {
      bool const is_negated = task.is_negacyclic && i % task.length + j >= task.length;
      product[first + (i + j) % task.length] +=
          a[i] * (is_negated ? task.modulus - b[first + j] : b[first + j]);
    }
  }
  for (mpz_class& number : product) number %= task.modulus;
  return product;
}

}  // namespace

TEST_CASE("Every length to 2^12 equals its definition", "[ntt]") {
  for (mpz_class const& modulus : moduli_with_order(4096)) {
    for (Task task = task_for(modulus, 1); task.length <= 4096; task.length *= 2) {
      for (mpz_class const& coset : {mpz_class(1), mpz_class(modulus / 3)}) {
        task.coset = coset;
        check_against_definition(task);
      }
    }
  }
}

TEST_CASE("Small fields and other lengths equal their definition", "[ntt]") {
  for (auto const& [modulus, length] : {std::pair<mpz_class, u64>{3, 2},
                                        {17, 16},
                                        {7, 6},
                                        {3329, 13 * 16},
                                        {kGoldilocks, 3 * 5 * 17},
                                        {bls12_381_r(), 3 * 11 * 4}}) {
    Task task = task_for(modulus, length);
    task.coset = 2;
    check_against_definition(task);
  }
}

TEST_CASE("Lengths of several passes are right where sampled", "[ntt]") {
  for (mpz_class const& modulus : ring_moduli(1 << 21)) {
    for (int bits = 13; bits <= 16; ++bits) check_samples(modulus, bits);
  }
  check_samples(kBabyBear, 22);
  check_samples(kGoldilocks, 21);
}

TEST_CASE("Every length that memory allows is right where sampled", "[ntt][long]") {
  for (int bits = 17; bits <= 28; ++bits) {
    for (mpz_class const& modulus : ring_moduli(u64{1} << bits)) {
      // A row is held seven times over, and the machine has other work.
      u64 const bytes = 8 * field::limbs_in(modulus) << bits;
      if (static_cast<double>(bytes) * 100 <= device::capacity_bytes())
        check_samples(modulus, bits);
    }
  }
}

TEST_CASE("Products equal the schoolbook's", "[ntt]") {
  for (mpz_class const& modulus : moduli_with_order(3 * 256)) {
    for (u64 const length : {1, 2, 24, 128}) {
      Task task = task_for(modulus, length);
      Numbers const a = random_numbers(modulus, 3 * length);
      Numbers const b = random_numbers(modulus, 3 * length);
      for (int choice = 0; choice < 4; ++choice) {
        CAPTURE(modulus, length, choice);
        task.is_negacyclic = choice % 2 == 1;
        task.backend = static_cast<Backend>(choice / 2);
        task.operation = Operation::convolve;
        CHECK(result_of(task, words_of(task, a), words_of(task, b)) ==
              words_of(task, schoolbook(task, a, b)));
        task.operation = Operation::square;
        CHECK(result_of(task, words_of(task, a)) == words_of(task, schoolbook(task, a, a)));
      }
    }
  }
}

TEST_CASE("Both back ends agree on products of several passes and pieces", "[ntt]") {
  for (mpz_class const& modulus : ring_moduli(1 << 14)) {
    Task task = task_for(modulus, 1 << 13);
    task.operation = Operation::convolve;
    task.is_negacyclic = true;
    u64 const size = task.length * (modulus == kGoldilocks ? 35 : 2);
    Words const a = words_of(task, random_numbers(modulus, size));
    Words const b = words_of(task, random_numbers(modulus, size));
    Words const staged = result_of(task, a, b);
    task.backend = Backend::reference;
    CHECK((result_of(task, a, b) == staged));
  }
}

TEST_CASE("A square whose reduction needs every correction", "[ntt]") {
  Task task = task_for(0x7fe01001, 1);
  task.operation = Operation::square;
  CHECK(result_of(task, {0x6e63593a}) == Words{364272609});
}

TEST_CASE("Rows are reversed, whether or not the field has the root", "[ntt]") {
  for (mpz_class const& modulus :
       {mpz_class(kBabyBear), prime_under(64, 2), prime_under(128, 2), bls12_381_r()}) {
    for (Task task = task_for(modulus, 1); task.length <= 4096; task.length *= 2) {
      task.operation = Operation::bit_reverse;
      Numbers const rows = random_numbers(modulus, 3 * task.length);
      for (Backend const backend : {Backend::staged, Backend::reference}) {
        task.backend = backend;
        CHECK((result_of(task, words_of(task, rows)) ==
               words_of(task, test::in_order(rows, task.length, Order::bit_reversed))));
      }
    }
  }
}

TEST_CASE("One spoiled value fails the check, and the work is redone", "[ntt]") {
  for (mpz_class const& modulus : ring_moduli(64)) {
    for (int operation = 0; operation < 5; ++operation) {
      CAPTURE(modulus, operation);
      Task task = task_for(modulus, 64);
      task.operation = static_cast<Operation>(operation);
      Numbers numbers = random_numbers(modulus, 3 * task.length);
      numbers[0] = 1;
      Words const input = words_of(task, numbers);
      Words const other = task.operation == Operation::convolve ? input : Words{};
      Words const expected = result_of(task, input, other);
      task.injected_faults = 1;
      CHECK(result_of(task, input, other) == expected);
      task.injected_faults = 9;
      CHECK_THROWS_WITH(result_of(task, input, other),
                        "a batch of transforms failed its check three times in a row");
    }
  }
}

TEST_CASE("The generator found is the least primitive root", "[ntt]") {
  CHECK(find_generator(3) == 2);
  CHECK(find_generator(17) == 3);
  CHECK(find_generator(998244353) == 3);
  CHECK(find_generator(kBabyBear) == 31);
  CHECK(find_generator(kGoldilocks) == 7);
  CHECK(find_generator(bls12_381_r()) == 7);
}

}  // namespace cyclotome::ntt
