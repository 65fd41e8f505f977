#include "deck/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numeric>

#include "deck/input_error.hpp"

namespace cyclotome::deck {
namespace {

/// Far above any key's width, and keeps 1e999999999 from being worked out.
constexpr int kMaxDecimalExponent = 2000;

bool consists_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

std::string bare_number(std::string_view text) {
  std::string bare = lower_case(trimmed(text));
  if (bare.starts_with('+')) bare.erase(0, 1);
  if (!bare.starts_with('_')) std::erase(bare, '_');
  return bare;
}

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number value{};
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (char const letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      std::size_t const replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string read_file(std::filesystem::path const& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> block{}; file;) {
    text.append(block.data(), file.read(block.data(), block.size()).gcount());
    if (text.size() > max_bytes) {
      throw InputError(fmt::format("{}: larger than the limit of {} MiB; is it the right file?",
                                   path.string(), max_bytes >> 20));
    }
  }
  if (!file.eof())
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), std::strerror(errno)));
  return text;
}

std::optional<mpz_class> parse_integer(std::string_view text) {
  std::string digits = bare_number(text);
  if (digits.starts_with("0x")) {
    digits.erase(0, 2);
    return consists_of(digits, "0123456789abcdef") ? std::optional(mpz_class(digits, 16))
                                                   : std::nullopt;
  }
  long shift = 0;
  if (std::size_t const e = digits.find('e'); e != std::string::npos) {
    std::optional<int> const exponent = parse_whole_text<int>(bare_number(digits.substr(e + 1)));
    if (!exponent || *exponent > kMaxDecimalExponent || *exponent < -kMaxDecimalExponent)
      return std::nullopt;
    shift = *exponent;
    digits.resize(e);
  }
  if (std::size_t const point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    shift -= static_cast<long>(digits.size() - point);
  }
  if (!consists_of(digits, "0123456789")) return std::nullopt;
  mpz_class const value(digits, 10);
  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, std::abs(shift));
  if (shift >= 0) return value * scale;
  return value % scale == 0 ? std::optional<mpz_class>(value / scale) : std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
  if (std::optional<mpz_class> const whole = parse_integer(text); whole && whole->fits_ulong_p())
    return whole->get_d();
  std::optional<double> const value = parse_whole_text<double>(bare_number(text));
  return value && std::isfinite(*value) && *value >= 0 ? value : std::nullopt;
}

std::optional<double> parse_bytes(std::string_view text) {
  std::string number = lower_case(trimmed(text));
  auto const strip = [&](char letter) {
    return number.ends_with(letter) && (number.pop_back(), true);
  };
  strip('b');
  double const base = strip('i') ? 1024 : 1000;
  constexpr std::string_view kPrefixes = "kmgtp";
  std::size_t const prefix = number.empty() ? std::string::npos : kPrefixes.find(number.back());
  if (prefix == std::string::npos) return parse_real(number);
  number.pop_back();
  std::optional<double> const count = parse_real(number);
  return count ? std::optional(*count * std::pow(base, prefix + 1)) : std::nullopt;
}

std::optional<double> parse_duration(std::string_view text) {
  if (!text.contains(':')) return parse_real(text);
  double seconds = 0;
  for (auto const& [mark, unit] : {std::pair{'-', 86400.0}, {':', 3600.0}, {':', 60.0}}) {
    std::size_t const end = text.find(mark);
    if (end == std::string_view::npos && mark == '-') continue;
    std::optional<double> const count = parse_real(text.substr(0, end));
    if (end == std::string_view::npos || !count) return std::nullopt;
    seconds += *count * unit;
    text.remove_prefix(end + 1);
  }
  std::optional<double> const rest = parse_real(text);
  return rest ? std::optional(seconds + *rest) : std::nullopt;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpaces)));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view without_comment(std::string_view line) {
  std::size_t const hash = line.find('#');
  if (hash == std::string_view::npos) return line;
  std::string_view const word = line.substr(hash, line.find_first_of(" ,;\t\r|\"", hash) - hash);
  bool const is_error = word == "#N/A" || word.ends_with('!') || word.ends_with('?');
  return is_error ? line : line.substr(0, hash);
}

std::string quoted(std::string_view text) {
  constexpr std::size_t kMaxLength = 60;
  return fmt::format("{:?}{}", text.substr(0, kMaxLength), text.size() > kMaxLength ? "..." : "");
}

std::string suggestion(std::string_view word, std::vector<std::string_view> const& choices) {
  std::string const lower = lower_case(word.substr(0, 64));
  auto const distance = [&](std::string_view choice) { return edit_distance(lower, choice); };
  auto const nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest == choices.end() || distance(*nearest) > 1 + nearest->size() / 4) return {};
  return fmt::format("Did you mean {}? ", *nearest);
}

}  // namespace cyclotome::deck
