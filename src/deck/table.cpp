#include "deck/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "cyclotome/field/wide_integers.hpp"
#include "deck/text.hpp"

namespace cyclotome::deck {
namespace {

/// Three times the digits of 4096 bits.
constexpr std::size_t kMaxFieldBytes = 4096;

/// Why a number with a point or an exponent may not be the one that was meant, if so.
char const* doubt_about(std::string_view field, mpz_class const& value) {
  if (field.find_first_of("xX") != std::string_view::npos) return nullptr;
  std::size_t const point = field.find('.');
  std::size_t const e = std::min(field.find_first_of("eE"), field.size());
  if (point == std::string_view::npos && e == field.size()) return nullptr;
  if (e == field.size() && point + 4 == e)
    return "may be thousands or a fraction; write it without the point";
  // Programs write e+, and spreadsheets do from 10^11 up. People write 1.4e8, and mean it.
  auto const digits = std::ranges::count_if(field.substr(0, e), [](char c) { return c >= '0'; });
  bool const is_padded = digits < std::ssize(value.get_str());
  bool const by_program = field.find('+', e) != std::string_view::npos || value >= 1e11;
  return value >= 0x1p53 || (is_padded && by_program)
             ? "may have lost digits in a spreadsheet or a float; write it with all its digits"
             : nullptr;
}

}  // namespace

Table::Table(std::string const& path, Names names, std::string_view prefix)
    : lines_(path, kMaxLineBytes),
      names_(std::move(names)),
      prefix_(prefix),
      width_(names_.size()),
      columns_(names_.size()) {
  std::ranges::iota(columns_, 0);
}

void Table::split(std::string_view line, char separator) {
  row_.clear();
  Fields fields(line, separator);
  while (std::optional<std::string_view> const field = fields.next()) row_.push_back(*field);
}

bool Table::take_as_header(std::string_view line) {
  // With one name, spaces do not make a table: "Every exponent left" is a title.
  std::string_view const separators = names_.size() == 1 ? ",;\t|" : ",;\t| ";
  std::string const lower = lower_case(line);
  return std::ranges::any_of(separators, [&](char separator) {
    split(lower, separator);
    auto const times = [&](std::string_view name) { return std::ranges::count(row_, name); };
    if (!lower.contains(separator) || !std::ranges::all_of(names_, times)) return false;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (times(names_[i]) > 1)
        lines_.fail(fmt::format("two columns are headed `{}`; remove one", names_[i]));
      columns_[i] = std::ranges::find(row_, names_[i]) - row_.begin();
    }
    separator_ = separator;
    width_ = row_.size();
    return true;
  });
}

void Table::find_first_row() {
  std::string other_header;
  while ((line_ = lines_.next())) {
    // NumPy writes its header as a comment.
    if (names_.size() > 1 && line_->starts_with('#') && take_as_header(line_->substr(1))) continue;
    line_ = content_of(*line_);
    if (line_->empty() || take_as_header(*line_)) continue;
    if (separator_) return;
    std::string_view first = *line_;
    first.remove_prefix(std::min(first.find_first_not_of(" \t,;|\"'="), first.size()));
    if (lower_case(first.substr(0, prefix_.size())) == prefix_) first.remove_prefix(prefix_.size());
    if (starts_as_number(first)) break;
    std::string const lower = lower_case(*line_);
    split(lower, separator_of(lower));
    bool const has_name = std::ranges::find_first_of(row_, names_) != row_.end();
    if (names_.size() > 1 && (row_.size() >= names_.size() || has_name))
      other_header = deck::quoted(*line_);
  }
  if (!other_header.empty() && !separator_) {
    lines_.fail(fmt::format("no line names the columns {}, and {} does not; head them so",
                            fmt::join(names_, ", "), other_header));
  }
}

bool Table::skip() {
  if (std::exchange(has_started_, true)) {
    line_ = lines_.next_content();
  } else {
    find_first_row();
  }
  return line_.has_value();
}

bool Table::next() {
  if (!skip() || !line_) return false;
  char const separator = separator_ ? *separator_ : separator_of(*line_);
  split(*line_, separator);
  if (!separator_ && names_.size() == 1) std::erase(row_, "");
  // 127,521 may be two numbers or one, and in 1277,67 the second may be anything.
  if (row_.size() > width_ || (row_.size() < width_ && (!separator_ || separator == ' '))) {
    lines_.fail(fmt::format(
        "{} has {} fields, not {}; write numbers without separators, under the heading{} `{}`",
        deck::quoted(trimmed(*line_)), width_ == 1 ? "several" : std::to_string(row_.size()),
        width_, names_.size() == 1 ? "" : "s", fmt::join(names_, "`, `")));
  }
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (columns_[i] >= row_.size() || field(i).empty())
      lines_.fail(
          fmt::format("the `{}` column is empty here; fill it in, or remove the line", names_[i]));
  }
  return true;
}

bool starts_as_number(std::string_view field) {
  return field.find_first_of("0123456789#") == (field.find_first_of("+-'") == 0 ? 1 : 0);
}

// A row whose first value is damaged is still mostly numbers, and must not pass for a title.
bool is_title(Fields fields) {
  auto const is_value = [](std::string_view field) {
    return starts_as_number(field) ||
           (field.size() >= 16 && field.find_first_not_of("0123456789abcdefABCDEF") >= 16);
  };
  std::size_t count = 0;
  std::size_t values = 0;
  for (; std::optional<std::string_view> const field = fields.next(); ++count) {
    if (!is_value(*field)) continue;
    if (count == 0) return false;
    ++values;
  }
  return 2 * values <= count;
}

std::size_t read_exact(std::string_view field, std::span<std::uint64_t> limbs) {
  // A spreadsheet keeps all the digits of text that starts with an apostrophe.
  if (field.starts_with('\''))
    field = field.substr(1, field.size() - (field.ends_with('\'') ? 2 : 1));
  std::ranges::fill(limbs, 0);
  auto const [end, error] = std::from_chars(field.begin(), field.end(), limbs[0]);
  if (error == std::errc{} && end == field.end()) return 1;

  std::optional<mpz_class> const value =
      field.size() <= kMaxFieldBytes ? parse_integer(field) : std::nullopt;
  char const* const problem = value                           ? doubt_about(field, *value)
                              : field.size() > kMaxFieldBytes ? "is far too long"
                                                              : "is not a whole number from 0 up";
  if (problem != nullptr || !value)
    throw std::invalid_argument(fmt::format("{} {}", deck::quoted(field), problem));
  field::write_limbs(*value, limbs);
  return field::limbs_in(*value);
}

}  // namespace cyclotome::deck
