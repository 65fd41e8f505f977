#include "workloads/mersenne/exponents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <primesieve.hpp>
#include <sstream>

#include "deck/text.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

constexpr u32 kMaxExponent = std::numeric_limits<u32>::max();
constexpr std::size_t kMaxExponents = 10'000'000;
constexpr std::size_t kMaxFileBytes = std::size_t{512} << 20;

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

/// Fields end at any of `separators`, outside double quotes.
std::vector<std::string> split(std::string_view line, std::string_view separators) {
  std::vector<std::string> fields(1);
  bool in_quotes = false;
  for (char const letter : line) {
    if (letter == '"') {
      in_quotes = !in_quotes;
    } else if (!in_quotes && separators.find(letter) != std::string_view::npos) {
      fields.emplace_back();
    } else {
      fields.back() += letter;
    }
  }
  for (std::string& field : fields) field = std::string(deck::trimmed(field));
  return fields;
}

/// One exponent a line, or a table with a column named `exponent`. Titles may stand above either.
class ExponentFile {
 public:
  explicit ExponentFile(std::filesystem::path const& path) {
    place_.source = path.string();
    std::string text = deck::read_file(path, kMaxFileBytes);
    if (text.find('\0') != std::string::npos)
      place_.fail("this is not plain text; save it as UTF-8 text or CSV");
    for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
      text[at] = text[at + 1] == '\n' ? ' ' : '\n';
    }
    std::istringstream lines{std::string(deck::without_byte_order_mark(text))};
    for (std::string line; std::getline(lines, line) && exponents_.size() <= kMaxExponents;) {
      ++place_.line;
      read_line(std::string(deck::without_comment(line)));
    }
  }

  [[nodiscard]] std::vector<u32> const& exponents() const { return exponents_; }

 private:
  void read_line(std::string const& line) {
    std::vector<std::string> fields = split(line, kAnySeparator);
    std::erase(fields, "");
    if (fields.empty()) return;
    if (column_) {
      fields = split(line, separator_);
      add(*column_ < fields.size() ? fields[*column_] : "");
    } else if (exponents_.empty() && !starts_as_number(fields[0])) {
      look_for_header(line);
    } else if (fields.size() > 1) {
      // 127,521 may be two exponents or one, and in 1277,67 the second may be a depth.
      place_.fail(
          fmt::format("{} has several fields; write one exponent a line, without separators, or "
                      "use CSV with a column headed `exponent`",
                      deck::quoted(deck::trimmed(line))));
    } else {
      add(fields[0]);
    }
  }

  static bool starts_as_number(std::string_view field) {
    return without_m(field).find_first_of("0123456789#") ==
           (field.find_first_of("+-'") == 0 ? 1 : 0);
  }

  void look_for_header(std::string const& line) {
    // Spaces do not make a table: "Every exponent left" is a title.
    std::size_t const first = line.find_first_of(kAnySeparator.substr(1));
    if (first == std::string::npos) return;
    separator_ = line.substr(first, 1);
    std::vector<std::string> const names = split(deck::lower_case(line), separator_);
    auto const name = std::ranges::find(names, "exponent");
    if (name != names.end()) column_ = name - names.begin();
  }

  void add(std::string const& field) {
    if (field.empty())
      place_.fail("the `exponent` column is empty here; fill it in, or remove the line");
    place_.kind = deck::Value::Kind::scalar;
    place_.scalar = field;
    exponents_.push_back(prime_exponent(place_));
  }

  static constexpr std::string_view kAnySeparator = " ,;\t|";
  deck::Value place_;
  std::optional<std::size_t> column_;
  std::string separator_;
  std::vector<u32> exponents_;
};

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
  return ExponentFile(file->input_path()).exponents();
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
  primes.erase(std::unique(primes.begin(), primes.end()), primes.end());
  return primes;
}

}  // namespace cyclotome::workloads::mersenne_job
