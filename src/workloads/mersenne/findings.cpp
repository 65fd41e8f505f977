#include "workloads/mersenne/findings.hpp"

namespace cyclotome::workloads::mersenne_job {

using store::column;
using store::column_of;
using store::Integers;
using store::Reals;
using store::Texts;

Findings::Exponent& Findings::at(u32 exponent) {
  return *std::ranges::lower_bound(exponents, exponent, {}, &Exponent::value);
}

store::Tables Findings::tables() const {
  store::Tables tables;
  auto const status = [&](Exponent const& e) {
    return factors.contains(e.value) ? "factored"
           : tests.contains(e.value) ? tests.at(e.value).status
                                     : "undecided";
  };
  auto const iterations = [&](Exponent const& e) {
    return tests.contains(e.value) ? tests.at(e.value).iterations : 0;
  };
  store::Table& progress = tables["exponents"];
  progress["exponent"] = column_of<Integers>(exponents, &Exponent::value);
  progress["status"] = column_of<Texts>(exponents, status);
  progress["from_bits"] = column_of<Integers>(
      exponents, covers_whole_levels ? &Exponent::from_bits : &Exponent::to_bits);
  progress["to_bits"] = column_of<Integers>(exponents, &Exponent::to_bits);
  progress["iterations"] = column_of<Integers>(exponents, iterations);

  Integers factored;
  Texts primes;
  for (auto const& [exponent, found] : factors) {
    for (mpz_class const& prime : found) {
      factored.push_back(exponent);
      primes.push_back(prime.get_str());
    }
  }
  tables["factors"] = {
      {"exponent", factored}, {"factor", primes}, {"method", Texts(primes.size(), "trial_factor")}};

  tables["tests"] = {
      {"exponent", column_of<Integers>(tests, [](auto const& test) { return test.first; })},
      {"method", column_of<Texts>(tests, store::mapped(&TestRow::method))},
      {"iterations", column_of<Integers>(tests, store::mapped(&TestRow::iterations))},
      {"res64", column_of<Integers>(tests, store::mapped(&TestRow::res64))},
      {"transform", column_of<Texts>(tests, store::mapped(&TestRow::transform))},
      {"length", column_of<Integers>(tests, store::mapped(&TestRow::length))},
      {"errors", column_of<Integers>(tests, store::mapped(&TestRow::errors))},
      {"seconds", column_of<Reals>(tests, store::mapped(&TestRow::seconds))}};
  return tables;
}

void Findings::restore(store::Tables const& tables) {
  auto const& to_bits = column<Integers>(tables.at("exponents"), "to_bits");
  for (std::size_t row = 0; row < exponents.size(); ++row)
    exponents[row].to_bits = static_cast<int>(to_bits.at(row));

  auto const& factored = column<Integers>(tables.at("factors"), "exponent");
  auto const& primes = column<Texts>(tables.at("factors"), "factor");
  for (std::size_t row = 0; row < factored.size(); ++row)
    factors[factored[row]].emplace(primes.at(row));

  auto const& statuses = column<Texts>(tables.at("exponents"), "status");
  store::Table const& table = tables.at("tests");
  auto const& tested = column<Integers>(table, "exponent");
  for (std::size_t row = 0; row < tested.size(); ++row) {
    auto const integer = [&](char const* name) { return column<Integers>(table, name).at(row); };
    auto const text = [&](char const* name) { return column<Texts>(table, name).at(row); };
    tests[tested[row]] = {statuses.at(&at(tested[row]) - exponents.data()),
                          text("method"),
                          integer("iterations"),
                          integer("res64"),
                          text("transform"),
                          integer("length"),
                          integer("errors"),
                          column<Reals>(table, "seconds").at(row)};
  }
}

}  // namespace cyclotome::workloads::mersenne_job
