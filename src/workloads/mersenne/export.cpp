#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cluster/log.hpp"
#include "cyclotome/mersenne/squarer.hpp"
#include "workloads/mersenne/findings.hpp"
#include "workloads/mersenne/handover.hpp"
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
  std::vector<TestRow> const tests = rows_of<TestRow>(tables, "tests");
  out << "exponent,status,from_bits,to_bits,factors,method,iterations,res64,b1,b2\n";
  std::size_t factor = 0;
  auto test = tests.begin();
  for (std::size_t row = 0; u64 const exponent : column<Integers>(exponents, "exponent")) {
    auto const number = [&](char const* name) {
      return exponents.contains(name) ? column<Integers>(exponents, name)[row] : 0;
    };
    std::size_t const first_factor = factor;
    while (factor < factored.size() && factored[factor] == exponent) ++factor;
    std::string tested = ",,";
    if (test != tests.end() && test->exponent == exponent) {
      tested = fmt::format("{},{},{:016X}", test->method, test->iterations, test->res64);
      ++test;
    }
    out << fmt::format("{},{},{},{},{},{},{},{}\n", exponent,
                       column<Texts>(exponents, "status")[row], number("from_bits"),
                       number("to_bits"),
                       fmt::join(factors.data() + first_factor, factors.data() + factor, " "),
                       tested, number("b1"), number("b2"));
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

void print(std::filesystem::path const& output, store::Results const& results,
           std::string const& format, std::ostream& out) {
  if (format == "csv") {
    print_csv(results.tables, out);
  } else if (format == "gimps") {
    Reports const reports = Findings::of(results, output).reports;
    reports.each([&](std::string const& /*key*/, ReportRow const& row) {
      out << reports.line_of(row) << '\n';
    });
  } else {
    print_perfect_numbers(results.tables.at("exponents"), out);
  }
}

// Lines count as handed over only once they are out, so a failure repeats them and loses none.
void print_new_lines(std::filesystem::path const& output, store::Results const& results,
                     std::ostream& out) {
  Handover handover(output, Handover::Access::write);
  Reports const reports = Findings::of(results, output).reports;
  reports.each([&](std::string const& key, ReportRow const& row) {
    if (handover.has(Handover::Way::submitted, key)) return;
    out << reports.line_of(row) << '\n';
    handover.add(Handover::Way::submitted, key);
  });
  if (out.flush()) handover.save();
}

std::vector<Tally> tally(std::filesystem::path const& output, store::Results const& results) {
  Handover const handover(output, Handover::Access::read);
  u64 lines = 0;
  u64 new_lines = 0;
  Findings::of(results, output).reports.each([&](std::string const& key, ReportRow const& /*row*/) {
    ++lines;
    if (!handover.has(Handover::Way::submitted, key)) ++new_lines;
  });
  return {{"result_lines", "GIMPS result lines", lines},
          {"new_result_lines", "GIMPS result lines not yet handed over", new_lines}};
}

}  // namespace cyclotome::workloads::mersenne_job
