#include "workloads/mersenne/exponents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <primesieve.hpp>

#include "deck/table.hpp"
#include "deck/text.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

constexpr u32 kMaxExponent = std::numeric_limits<u32>::max();
constexpr std::size_t kMaxExponents = 10'000'000;

std::string_view without_m(std::string_view text) {
  return text.size() > 1 && (text[0] == 'M' || text[0] == 'm') && std::isdigit(text[1] & 0xff) != 0
             ? text.substr(1)
             : text;
}

u32 prime_exponent(deck::Value value) {
  value.scalar = without_m(value.text());
  mpz_class const exponent = value.wide_integer(2, kMaxExponent);
  // GMP's test is exact below 2^64.
  if (mpz_probab_prime_p(exponent.get_mpz_t(), 1) == 0) {
    bool const rounded = value.scalar.find_first_of("eE") != std::string::npos;
    value.fail(fmt::format("{0} is not prime, so neither is 2^{0} - 1; {1}", exponent.get_str(),
                           rounded ? "write it with all its digits" : "correct or remove it"));
  }
  return exponent.get_ui();
}

std::vector<u32> primes_in_range(deck::Value const& range) {
  u64 const from = range.at("from", "140_000_000").integer(0, kMaxExponent);
  u64 const to = range.at("to", "140_010_000").integer(0, kMaxExponent);
  if (to < from) range.find("to")->fail(fmt::format("{} is below `from`, {}; swap them", to, from));
  std::vector<u32> primes;
  primesieve::iterator sieve(from == 0 ? 0 : from - 1, to);
  for (u64 prime = sieve.next_prime(); prime <= to && primes.size() <= kMaxExponents;
       prime = sieve.next_prime()) {
    if (prime >= from) primes.push_back(prime);
  }
  return primes;
}

/// One exponent a line, or a table with a column named `exponent`.
std::vector<u32> exponents_in(std::string const& path) {
  deck::Table table(path, {"exponent"}, "m");
  deck::Value place;
  place.kind = deck::Value::Kind::scalar;
  place.source = path;
  std::vector<u32> exponents;
  while (exponents.size() <= kMaxExponents && table.next()) {
    place.line = static_cast<int>(table.lines().number());
    place.scalar = table.field(0);
    exponents.push_back(prime_exponent(place));
  }
  return exponents;
}

std::vector<u32> as_written(deck::Value const& exponents) {
  if (exponents.kind == deck::Value::Kind::scalar) {
    if (deck::parse_integer(without_m(exponents.scalar))) return {prime_exponent(exponents)};
    exponents.fail("write [127, 521], {from: 100, to: 1000} or {file: exponents.txt}");
  }
  if (exponents.kind == deck::Value::Kind::list) {
    std::vector<u32> listed(exponents.children.size());
    std::ranges::transform(exponents.children, listed.begin(), prime_exponent);
    return listed;
  }
  exponents.allow_only({"from", "to", "file"});
  deck::Value const* const file = exponents.find("file");
  if (file == nullptr) return primes_in_range(exponents);
  if (exponents.children.size() > 1) file->fail("give either a file or a range, not both");
  return exponents_in(file->input_path());
}

}  // namespace

std::vector<u32> read_exponents(deck::Value const& exponents) {
  std::vector<u32> primes = as_written(exponents);
  if (primes.empty())
    exponents.fail("there is no prime exponent here; widen the range or fill in the list");
  if (primes.size() > kMaxExponents) {
    exponents.fail(fmt::format("a run takes at most {} exponents; split these over several runs",
                               kMaxExponents));
  }
  std::ranges::sort(primes);
  primes.erase(std::ranges::unique(primes).begin(), primes.end());
  return primes;
}

}  // namespace cyclotome::workloads::mersenne_job
