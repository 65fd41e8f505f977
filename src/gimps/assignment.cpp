#include "gimps/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <limits>

#include "cyclotome/mersenne/trial_factoring.hpp"

namespace cyclotome::gimps {
namespace {

using Kind = Assignment::Kind;

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::size_t kIdLength = 32;
/// PrimeNet writes this where it does not know the depth.
constexpr int kUnknownBits = 99;

/// The parts between separators, in upper case and without the spaces around them.
std::deque<std::string> parts_of(std::string_view text, char separator) {
  std::deque<std::string> parts;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    std::string& part = parts.emplace_back(text.substr(start, end - start));
    part.erase(part.find_last_not_of(kSpaces) + 1).erase(0, part.find_first_not_of(kSpaces));
    for (char& letter : part) letter = static_cast<char>(std::toupper(letter & 0xff));
  }
  return parts;
}

template <class Number>
Number number_in(std::string_view field, std::string_view name, Number min, Number max) {
  Number value{};
  auto const [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc{} || end != field.data() + field.size() ||
      !(min <= value && value <= max)) {
    throw BadLine(fmt::format("{} is {:?}, and must be a {}number from {} to {}", name,
                              field.substr(0, 40), std::is_integral_v<Number> ? "whole " : "", min,
                              max));
  }
  return value;
}

/// The fields after the = sign, taken from the left.
class Fields {
 public:
  explicit Fields(std::string_view text) : fields_(parts_of(text, ',')) {
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  }

  [[nodiscard]] std::size_t left() const { return fields_.size(); }

  std::string take(std::string_view name) {
    if (fields_.empty()) throw BadLine(fmt::format("{} is missing", name));
    std::string field = std::move(fields_.front());
    fields_.pop_front();
    return field;
  }
  template <class Number>
  Number take(std::string_view name, Number min, Number max) {
    return number_in(take(name), name, min, max);
  }

  /// An id may be all decimal digits, so its length tells it from an exponent.
  std::string take_id() {
    std::string id;
    if (left() > 1 && (fields_[0].size() == kIdLength || fields_[0] == "N/A" || fields_[0] == "0"))
      id = take("the id");
    if (id.size() == kIdLength && id.find_first_not_of("0123456789ABCDEF") != std::string::npos)
      throw BadLine(fmt::format("the id is {:?}, and must be 32 hex digits or N/A", id));
    // Prime95's choice of length changes no result.
    if (left() > 1 && fields_[0].starts_with("FFT2=")) fields_.pop_front();
    return id.size() == kIdLength ? id : "";
  }

  /// Either p, or k,b,n,c for k * b^n + c.
  u32 take_exponent(bool is_spelt_out) {
    if (is_spelt_out && (left() < 4 || take("k") != "1" || take("b") != "2" || fields_[1] != "-1"))
      throw BadLine("the number must be written 1,2,p,-1, after any id of 32 hex digits");
    std::string const field = take("the exponent");
    if (is_spelt_out) fields_.pop_front();
    auto const exponent = number_in<u32>(field.substr(field.starts_with('M') ? 1 : 0),
                                         "the exponent", 2, std::numeric_limits<u32>::max());
    if (mpz_probab_prime_p(mpz_class(exponent).get_mpz_t(), 1) == 0)
      throw BadLine(fmt::format("{0} is not prime, so neither is 2^{0} - 1", exponent));
    return exponent;
  }

  std::optional<int> take_depth() {
    int const bits = static_cast<int>(take<double>("the depth factored", 0, kUnknownBits));
    return bits == kUnknownBits ? std::nullopt : std::optional(bits);
  }

  double take_tests_saved() { return take<double>("the number of tests saved", 0, 100); }

 private:
  std::deque<std::string> fields_;
};

/// B1=n, B2=n or both.
void read_bounds(std::string_view prefix, Assignment& assignment) {
  for (std::string const& setting : parts_of(prefix, ',')) {
    std::deque<std::string> const sides = parts_of(setting, '=');
    if (sides.size() != 2 || (sides[0] != "B1" && sides[0] != "B2"))
      throw BadLine("only B1=n, B2=n or both may stand before a semicolon");
    if (sides[0] == "B1") {
      assignment.b1 = number_in(sides[1], "B1", mersenne::kMinB1, mersenne::kMaxB1);
    } else {
      assignment.b2 = number_in<u64>(sides[1], "B2", 0, mersenne::kMaxB2);
    }
  }
}

std::vector<mpz_class> read_known_factors(std::string_view quoted, u32 exponent) {
  std::deque<std::string> const around = parts_of(quoted, '"');
  if (around.size() != 3 || around[2].find_first_not_of(',') != std::string::npos)
    throw BadLine("known factors must come last, in one pair of double quotes");
  std::vector<mpz_class> factors;
  for (Fields fields(around[1]); fields.left() > 0;) {
    std::string const digits = fields.take("a known factor");
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
      throw BadLine(fmt::format("the known factor {:?} is no whole number", digits.substr(0, 40)));
    factors.emplace_back(digits, 10);
  }
  std::ranges::sort(factors);
  if (std::string const fault = fault_in_known_factors(factors, exponent); !fault.empty())
    throw BadLine(fault);
  return factors;
}

void read_factor(Fields& fields, Assignment& assignment) {
  assignment.exponent = fields.take_exponent(false);
  int const from = fields.take("the first bit level", 0, mersenne::kMaxFactorBits - 1);
  assignment.factored_bits = from;
  assignment.to_bits = fields.take("the last bit level", from + 1, mersenne::kMaxFactorBits);
}

void read_lucas_lehmer(Fields& fields, double tests_saved, Assignment& assignment) {
  assignment.exponent = fields.take_exponent(fields.left() > 3);
  if (fields.left() == 0) return;
  assignment.factored_bits = fields.take_depth();
  if (fields.take("whether P-1 is done", 0, 1) == 0) assignment.tests_saved = tests_saved;
}

void read_prp(Fields& fields, bool has_factors, Assignment& assignment) {
  assignment.exponent = fields.take_exponent(fields.left() > 1);
  if (fields.left() == 0) return;
  assignment.factored_bits = fields.take_depth();
  assignment.tests_saved = fields.take_tests_saved();
  if (fields.left() == 0) return;
  std::string const base = fields.take("the base");
  std::string const type = fields.take("the residue type");
  // With no known factors, type 5 is type 1.
  if (base != "3" || (type != "5" && (has_factors || type != "1"))) {
    throw BadLine(fmt::format(
        "base {:.20} with residue type {:.20} is not supported: only base 3, with type {}", base,
        type, has_factors ? "5 for a cofactor" : "1"));
  }
}

void read_pfactor(Fields& fields, Assignment& assignment) {
  assignment.exponent = fields.take_exponent(true);
  assignment.factored_bits = fields.take_depth();
  assignment.tests_saved = fields.take_tests_saved();
}

void read_pminus1(Fields& fields, Assignment& assignment) {
  assignment.exponent = fields.take_exponent(true);
  assignment.b1 = fields.take("B1", mersenne::kMinB1, mersenne::kMaxB1);
  assignment.b2 = fields.take<u64>("B2", 0, mersenne::kMaxB2);
  if (fields.left() > 0) assignment.factored_bits = fields.take_depth();
  if (fields.left() > 0) assignment.b2_start = fields.take<u64>("B2's start", 0, mersenne::kMaxB2);
}

Kind read_fields(std::string const& key, Fields& fields, bool has_factors, Assignment& assignment) {
  if (key == "FACTOR") {
    read_factor(fields, assignment);
    return Kind::factor;
  }
  if (key == "TEST" || key == "DOUBLECHECK") {
    read_lucas_lehmer(fields, key == "TEST" ? 2 : 1, assignment);
    return Kind::lucas_lehmer;
  }
  if (key == "PRP" || key == "PRPDC") {
    read_prp(fields, has_factors, assignment);
    return Kind::prp;
  }
  if (key == "PFACTOR" || key == "PMINUS1") {
    (key == "PFACTOR" ? read_pfactor : read_pminus1)(fields, assignment);
    return Kind::pm1;
  }
  if (key == "CERT") {
    assignment.exponent = fields.take_exponent(true);
    assignment.squarings = fields.take<u64>("the number of squarings", 1, assignment.exponent);
    return Kind::cert;
  }
  throw BadLine(
      fmt::format("{:?} is not a supported kind of work; those are Factor, Pfactor, Pminus1, Test, "
                  "DoubleCheck, PRP, PRPDC and Cert",
                  key.substr(0, 40)));
}

}  // namespace

std::optional<Assignment> parse_assignment(std::string_view line) {
  line = line.substr(0, std::min({line.find('#'), line.find("//"), line.find("\\\\")}));
  std::size_t const first = line.find_first_not_of(kSpaces);
  if (first == std::string_view::npos || line[first] == ';' || line[first] == '[')
    return std::nullopt;

  Assignment assignment;
  std::size_t const semicolon = line.find(';');
  bool const has_bounds = semicolon != std::string_view::npos;
  if (has_bounds) {
    read_bounds(line.substr(0, semicolon), assignment);
    line.remove_prefix(semicolon + 1);
  }
  std::size_t const equals = line.find('=');
  if (equals == std::string_view::npos)
    throw BadLine("this is no work line, such as PRP=1,2,140000041,-1");
  std::string const key = parts_of(line.substr(0, equals), '=').front();
  std::size_t const quote = std::min(line.find('"', equals), line.size());
  bool const has_factors = quote < line.size();

  Fields fields(line.substr(equals + 1, quote - equals - 1));
  assignment.id = fields.take_id();
  assignment.kind = read_fields(key, fields, has_factors, assignment);
  if (fields.left() > 0) throw BadLine("there are too many fields");
  if (has_bounds && (key == "FACTOR" || key == "PMINUS1" || key == "CERT"))
    throw BadLine("bounds may not stand before this kind of work");
  if (assignment.kind != Kind::factor && assignment.exponent > mersenne::kMaxTestExponent)
    throw BadLine(
        fmt::format("exponents above {} can only be trial-factored", mersenne::kMaxTestExponent));
  if (has_factors) {
    if (assignment.kind != Kind::prp && assignment.kind != Kind::pm1)
      throw BadLine("only PRP and P-1 lines may have known factors");
    assignment.known_factors = read_known_factors(line.substr(quote), assignment.exponent);
  }
  return assignment;
}

std::string fault_in_known_factors(std::vector<mpz_class> const& factors, u32 exponent) {
  for (mpz_class const& factor : factors) {
    if (factor == 1 || !mersenne::is_proper_divisor(factor, exponent))
      return fmt::format("{:.60} is not a factor of 2^{} - 1", factor.get_str(), exponent);
  }
  if (mersenne::is_proper_divisor(mersenne::product_of(factors), exponent)) return {};
  return "the known factors repeat each other, or leave no cofactor";
}

}  // namespace cyclotome::gimps
