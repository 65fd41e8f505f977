// A line of coefficients each, the constant term first, under any titles and headings.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "cluster/log.hpp"
#include "deck/table.hpp"
#include "deck/text.hpp"
#include "workloads/numbers/polynomials.hpp"

namespace cyclotome::workloads::numbers {
namespace {

/// A list may stand in brackets, as Python prints it.
deck::Fields fields_of(std::string_view line) {
  if (std::string_view const list = deck::trimmed(line);
      list.starts_with('[') && list.ends_with(']'))
    line = list.substr(1, list.size() - 2);
  return {line, deck::separator_of(line)};
}

/// Headings such as c0, c1, c2 say where the coefficients are. Gives how many there are, or 0 for a
/// line of another kind. Throws std::invalid_argument if they are out of order or not alone.
u64 numbered_headings(std::string_view line) {
  deck::Fields fields = fields_of(line);
  std::map<std::string_view, std::vector<u64>> numbers;
  u64 count = 0;
  for (; std::optional<std::string_view> const field = fields.next(); ++count) {
    std::size_t const stem = field->find_last_not_of("0123456789") + 1;
    if (u64 number = 0;
        std::from_chars(field->begin() + stem, field->end(), number).ec == std::errc{})
      numbers[field->substr(0, stem)].push_back(number);
  }
  for (auto const& [stem, list] : numbers) {
    if (list.size() < 2) continue;
    if (list.size() == count && std::ranges::is_sorted(list)) return count;
    throw std::invalid_argument(
        "by these headings, the columns are not just the coefficients with the constant term "
        "first; reorder or remove them");
  }
  return 0;
}

/// As pandas heads columns that have no names. It is also a polynomial that people try.
bool counts_from_zero(std::string_view line) {
  deck::Fields fields(line, deck::separator_of(line));
  u64 count = 0;
  while (std::optional<std::string_view> const field = fields.next()) {
    if (*field != std::to_string(count++)) return false;
  }
  return count > 1;
}

class TextPolynomials final : public Polynomials {
 public:
  TextPolynomials(std::string path, Coefficients coefficients)
      : path_(std::move(path)),
        coefficients_(std::move(coefficients)),
        lines_(path_, kMaxPolynomialBytes) {
    skip_titles();
    if (length_ > 0) return;
    for (deck::Fields fields = fields_of(line_.value_or("")); fields.next();) ++length_;
    if (line_ && counts_from_zero(*line_)) doubtful_line_ = lines_.number();
  }

  u64 count() override {
    if (!count_) {
      seek(~u64{0});
      count_ = row_;
      if (doubtful_line_ && row_ > 1) {
        cluster::log_warning(fmt::format(
            "{}:{}: 0, 1 ... is taken as the first polynomial; if it is a header, remove it", path_,
            *doubtful_line_));
      }
    }
    return *count_;
  }
  [[nodiscard]] u64 length() const override { return length_; }

  void read(u64 first_row, std::span<u64> out) override {
    std::size_t const row_words = length_ * coefficients_.words();
    for (u64 i = 0; i * row_words < out.size(); ++i) {
      seek(first_row + i);
      if (!line_) lines_.fail("the file has shrunk since the run started");
      try {
        parse(*line_, out.subspan(i * row_words, row_words));
      } catch (std::invalid_argument const& error) {
        throw BadRow(i, fmt::format("{} (line {})", error.what(), lines_.number()));
      }
    }
  }

 private:
  void skip_titles() try {
    while ((line_ = lines_.next_content()) && deck::is_title(fields_of(*line_))) {
      if (u64 const headed = numbered_headings(*line_); headed > 0) length_ = headed;
    }
    row_ = 0;
  } catch (std::invalid_argument const& error) {
    lines_.fail(error.what());
  }

  /// Stops at the file's end.
  void seek(u64 row) {
    if (row < row_) {
      lines_ = deck::Lines(path_, kMaxPolynomialBytes);
      skip_titles();
    }
    for (; row_ < row && line_; ++row_) line_ = lines_.next_content();
  }

  void parse(std::string_view line, std::span<u64> out) const {
    std::size_t const words = coefficients_.words();
    deck::Fields fields = fields_of(line);
    u64 column = 0;
    for (; std::optional<std::string_view> const field = fields.next(); ++column) {
      try {
        if (column < length_) coefficients_.parse(*field, out.subspan(column * words, words));
      } catch (std::invalid_argument const& error) {
        throw std::invalid_argument(fmt::format("column {}: {}", column, error.what()));
      }
    }
    if (column != length_) {
      throw std::invalid_argument(
          fmt::format("the rows are ragged: it has {} coefficients, and the first line has {}",
                      column, length_));
    }
  }

  std::string path_;
  Coefficients coefficients_;
  deck::Lines lines_;
  std::optional<std::string_view> line_;
  u64 row_ = 0;  ///< that `line_` holds
  u64 length_ = 0;
  std::optional<u64> count_;
  std::optional<u64> doubtful_line_;
};

}  // namespace

std::unique_ptr<Polynomials> open_text_polynomials(std::string const& path,
                                                   Coefficients const& coefficients) {
  return std::make_unique<TextPolynomials>(path, coefficients);
}

}  // namespace cyclotome::workloads::numbers
