#include <fmt/format.h>

#include "cluster/log.hpp"
#include "cyclotome/mersenne/squarer.hpp"
#include "workloads/mersenne/job.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using store::column;
using store::Integers;
using store::Texts;

void print_csv(store::Tables const& tables, std::ostream& out) {
  store::Table const& exponents = tables.at("exponents");
  auto const& factored = column<Integers>(tables.at("factors"), "exponent");
  auto const& factors = column<Texts>(tables.at("factors"), "factor");
  auto const& tested = column<Integers>(tables.at("tests"), "exponent");
  out << "exponent,status,from_bits,to_bits,factors,method,iterations,res64\n";
  std::size_t factor = 0;
  std::size_t test = 0;
  for (std::size_t row = 0; u64 const exponent : column<Integers>(exponents, "exponent")) {
    std::size_t const first_factor = factor;
    while (factor < factored.size() && factored[factor] == exponent) ++factor;
    out << fmt::format("{},{},{},{},{},", exponent, column<Texts>(exponents, "status")[row],
                       column<Integers>(exponents, "from_bits")[row],
                       column<Integers>(exponents, "to_bits")[row],
                       fmt::join(factors.data() + first_factor, factors.data() + factor, " "));
    if (test < tested.size() && tested[test] == exponent) {
      store::Table const& tests = tables.at("tests");
      out << fmt::format("{},{},{:016X}\n", column<Texts>(tests, "method")[test],
                         column<Integers>(tests, "iterations")[test],
                         column<Integers>(tests, "res64")[test]);
      ++test;
    } else {
      out << ",,\n";
    }
    ++row;
  }
}

/// Euclid's 2^(p - 1) * (2^p - 1).
void print_perfect_numbers(store::Table const& exponents, std::ostream& out) {
  auto const& statuses = column<Texts>(exponents, "status");
  for (std::size_t row = 0; u64 const exponent : column<Integers>(exponents, "exponent")) {
    std::string const& status = statuses[row++];
    if (!status.ends_with("prime")) continue;
    if (status != "prime") {
      cluster::log_warning(fmt::format(
          "M{} is only a probable prime; `method: lucas_lehmer` would prove it", exponent));
    }
    out << mpz_class(mersenne::mersenne_number(exponent) << (exponent - 1)).get_str() << '\n';
  }
}

}  // namespace

void print(std::filesystem::path const& /*output*/, store::Results const& results,
           std::string const& format, std::ostream& out) {
  if (format == "csv") {
    print_csv(results.tables, out);
  } else {
    print_perfect_numbers(results.tables.at("exponents"), out);
  }
}

}  // namespace cyclotome::workloads::mersenne_job
