#include "workloads/mersenne/findings.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace cyclotome::workloads::mersenne_job {
namespace {

using store::column;
using store::column_of;
using store::Integers;
using store::Texts;

constexpr std::array<std::string_view, 3> kSourceNames{"trial_factor", "pm1", "known"};

int bits_of(mpz_class const& factor) {
  return static_cast<int>(mpz_sizeinbase(factor.get_mpz_t(), 2));
}

bool is_loose(Findings const& findings, u32 exponent, mpz_class const& factor) {
  return findings.factors.at({exponent, factor}) == Findings::Source::trial_factor &&
         !findings.reports.names(exponent, factor);
}

template <class Rows>
void read_rows(store::Tables const& tables, char const* name, Rows& rows) {
  for (auto& row : rows_of<typename Rows::mapped_type>(tables, name))
    rows.emplace_hint(rows.end(), row.exponent, std::move(row));
}

/// Results from before there were result lines get theirs, dated by the file.
void complete_old_results(Findings& findings, store::Results const& results,
                          std::filesystem::path const& output) {
  auto const written = std::chrono::file_clock::to_sys(
      std::filesystem::last_write_time(store::results_path(output)));
  Reports::Stamp const stamp{results.program_version, static_cast<u64>(written.time_since_epoch() /
                                                                       std::chrono::seconds(1))};
  auto const& statuses = column<Texts>(results.tables.at("exponents"), "status");
  for (std::size_t row = 0; row < statuses.size(); ++row) {
    Coverage::Levels const levels = findings.coverage.exponents().at(row);
    if (statuses[row] == "factored")
      findings.coverage.at(levels.exponent).found_bits = levels.to_bits;
    findings.report_levels(levels.exponent, levels.from_bits, levels.to_bits, "", stamp);
    findings.report_loose_factors(levels.exponent, stamp);
    if (!findings.tests.contains(levels.exponent)) continue;
    TestRow& test = findings.tests.at(levels.exponent);
    test.status = statuses[row];
    if (test.status == "undecided") continue;
    mersenne::TestResult const result{
        {{}, test.length, {test.errors}},
        test.status == "composite" ? mersenne::Verdict::composite : mersenne::Verdict::prime,
        test.iterations,
        test.res64,
        -1,
        0};
    auto const method =
        test.method == "prp" ? mersenne::Method::prp : mersenne::Method::lucas_lehmer;
    findings.reports.add(levels.exponent, gimps::test_form(method, result), {}, "", stamp);
  }
}

}  // namespace

Factors Findings::factors_of(u32 exponent) const {
  Factors found;
  for (auto factor = factors.lower_bound({exponent, {}});
       factor != factors.end() && factor->first.first == exponent; ++factor)
    found.push_back(factor->first.second);
  return found;
}

bool Findings::report_levels(u32 exponent, int from_bits, int to_bits, std::string const& id,
                             Reports::Stamp const& stamp) {
  Reports::Levels const claimed = reports.claimed_levels(exponent);
  bool has_reported = false;
  for (int low = from_bits; low < to_bits; ++low) {
    int high = low;
    while (high < to_bits && !claimed[high + 1]) ++high;
    if (high == low) continue;
    // A composite divisor's primes may lie below the range.
    Factors named = factors_of(exponent);
    std::erase_if(named, [&](mpz_class const& factor) {
      return bits_of(factor) > high ||
             (bits_of(factor) <= low && !is_loose(*this, exponent, factor));
    });
    reports.add(exponent, gimps::factoring_form(low, high, true), named, id, stamp);
    has_reported = true;
    low = high;
  }
  return has_reported;
}

bool Findings::report_loose_factors(u32 exponent, Reports::Stamp const& stamp) {
  Factors loose = factors_of(exponent);
  std::erase_if(loose, [&](mpz_class const& factor) { return !is_loose(*this, exponent, factor); });
  if (loose.empty()) return false;
  reports.add(exponent,
              gimps::factoring_form(bits_of(loose.front()) - 1, bits_of(loose.back()), false),
              loose, "", stamp);
  return true;
}

store::Tables Findings::tables() const {
  store::Tables tables;
  coverage.write(tables);
  reports.write(tables);
  tables["pm1"] = table_of(pm1);
  tables["tests"] = table_of(tests);
  tables["certs"] = table_of(certs);
  tables["pending"] = table_of(pending);
  store::Table& found = tables["factors"];
  found["exponent"] = column_of<Integers>(factors, [](auto const& f) { return f.first.first; });
  found["factor"] =
      column_of<Texts>(factors, [](auto const& f) { return f.first.second.get_str(); });
  found["method"] = column_of<Texts>(
      factors, [](auto const& f) { return kSourceNames[static_cast<int>(f.second)]; });

  std::vector<Coverage::Levels> const& exponents = coverage.exponents();
  auto const row_of = [&](u32 exponent) { return &coverage.at(exponent) - exponents.data(); };
  Texts statuses(exponents.size(), "undecided");
  Integers iterations(exponents.size());
  Integers b1(exponents.size());
  Integers b2(exponents.size());
  for (auto const& [exponent, test] : tests) {
    statuses[row_of(exponent)] = test.status;
    iterations[row_of(exponent)] = test.iterations;
  }
  for (auto const& [factor, source] : factors) statuses[row_of(factor.first)] = "factored";
  for (auto const& [exponent, search] : pm1) {
    auto const row = row_of(exponent);
    std::tie(b1[row], b2[row]) = std::max(std::pair(b1[row], b2[row]), {search.b1, search.b2});
  }
  store::Table& progress = tables.at("exponents");
  progress["status"] = std::move(statuses);
  progress["iterations"] = std::move(iterations);
  progress["b1"] = std::move(b1);
  progress["b2"] = std::move(b2);
  return tables;
}

Findings Findings::of(store::Results const& results, std::filesystem::path const& output) {
  store::Tables const& tables = results.tables;
  Findings findings;
  findings.coverage.read(tables);
  read_rows(tables, "pm1", findings.pm1);
  read_rows(tables, "tests", findings.tests);
  read_rows(tables, "certs", findings.certs);
  read_rows(tables, "pending", findings.pending);

  store::Table const& found = tables.at("factors");
  auto const& primes = column<Texts>(found, "factor");
  auto const& methods = column<Texts>(found, "method");
  for (std::size_t row = 0; u64 const exponent : column<Integers>(found, "exponent")) {
    auto const source = std::ranges::find(kSourceNames, methods.at(row)) - kSourceNames.begin();
    findings.factors[{exponent, mpz_class(primes.at(row++), 10)}] = static_cast<Source>(source);
  }

  if (tables.contains("reports")) {
    findings.reports.read(tables);
  } else {
    complete_old_results(findings, results, output);
  }
  return findings;
}

}  // namespace cyclotome::workloads::mersenne_job
