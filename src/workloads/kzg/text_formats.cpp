#include <algorithm>
#include <sstream>

#include "deck/text.hpp"
#include "workloads/kzg/formats.hpp"
#include "workloads/kzg/hex.hpp"
#include "workloads/kzg/scalars.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

constexpr std::string_view kSeparators = " \t\r\n,;\"'";

/// The first test spares nearly every hex digit the search.
bool is_separator(char c) {
  return (c < '0' || c == ';') && kSeparators.find(c) != std::string_view::npos;
}

/// Finds where each row lies when opened, and keeps only that.
class TextFile : public InputFile {
 public:
  [[nodiscard]] u64 size() const override { return rows_.size(); }

 protected:
  explicit TextFile(std::string const& path) : file_(path) {}

  /// Calls f(content, extent) for each line that is neither blank nor a comment.
  template <class F>
  void each_line(F const& f) {
    u64 offset = 0;
    for (std::string line; std::getline(file_.stream(), line); offset += line.size() + 1) {
      // A bare carriage return ends a line too.
      for (std::string_view rest = deck::without_byte_order_mark(line); !rest.empty();) {
        std::size_t const end = std::min(rest.find('\r'), rest.size() - 1) + 1;
        std::string_view const content = deck::trimmed(deck::without_comment(rest.substr(0, end)));
        if (content.find_first_not_of(kSeparators) != std::string_view::npos) {
          f(content, Extent{offset + (content.data() - line.data()), content.size()});
        }
        rest.remove_prefix(end);
      }
    }
  }

  std::vector<Extent>& rows() { return rows_; }
  std::string text_of(u64 row) { return file_.text(rows_[row]); }

 private:
  ByteFile file_;
  std::vector<Extent> rows_;
};

/// A blob is a long word, or short lines that add up to one, as hex dumps have it.
class HexBlobs final : public TextFile {
 public:
  explicit HexBlobs(std::string const& path) : TextFile(path) {
    each_line([&](std::string_view line, Extent extent) {
      for (std::size_t start = 0;
           (start = line.find_first_not_of(kSeparators, start)) != std::string_view::npos;) {
        std::size_t const end =
            std::find_if(line.begin() + start, line.end(), is_separator) - line.begin();
        add_word(line.substr(start, end - start), extent.offset + start);
        start = end;
      }
    });
  }

  Item read(u64 row) override {
    std::string text = text_of(row);
    if (text.size() > kDigits + 2) std::erase_if(text, is_separator);
    Item item{std::vector<kzg::Scalar>(kzg::kBlobScalars)};
    from_hex(text, bytes_of(item.scalars));
    return item;
  }

 private:
  static constexpr std::size_t kDigits = 2 * kBlobBytes;
  static constexpr std::size_t kLongWord = kDigits / 2;

  void add_word(std::string_view word, u64 offset) {
    std::size_t const digits = without_0x(word).size();
    bool const has_prefix = digits != word.size();
    if (digits > kDigits && digits % kDigits == 0) {
      for (u64 at = word.size() - digits; at < word.size(); at += kDigits)
        rows().push_back({offset + at, kDigits});
      open_digits_ = 0;
      return;
    }
    if (open_digits_ == 0 || has_prefix || digits >= kLongWord) {
      rows().push_back({offset, 0});
      open_digits_ = 0;
    }
    rows().back().size = offset + word.size() - rows().back().offset;
    open_digits_ =
        digits >= kLongWord || open_digits_ + digits >= kDigits ? 0 : open_digits_ + digits;
  }

  std::size_t open_digits_ = 0;  ///< of a blob that short words have begun
};

/// A line of coefficients each, the constant term first.
class TextPolynomials final : public TextFile {
 public:
  explicit TextPolynomials(std::string const& path) : TextFile(path) {
    each_line([&](std::string_view /*line*/, Extent extent) { rows().push_back(extent); });
  }

  Item read(u64 row) override {
    std::string text = text_of(row);
    std::erase(text, '"');
    text.resize(text.find_last_not_of(kSeparators) + 1);
    std::ranges::replace(text, ';', ',');
    std::istringstream fields(text);
    Item item;
    for (std::string field; std::getline(fields, field, ',');) {
      std::istringstream words(field);
      if (deck::trimmed(field).empty()) add({}, item);
      for (std::string word; words >> word;) add(word, item);
    }
    return item;
  }

 private:
  static void add(std::string const& word, Item& item) {
    // A spreadsheet's 1.23457E+17 has lost digits, and 1.000 may be a thousand.
    bool const is_exact = word.find('.') == std::string::npos || word.ends_with(".0");
    std::optional<mpz_class> const value = is_exact ? deck::parse_integer(word) : std::nullopt;
    if (!value || *value >= scalar_modulus()) {
      throw std::invalid_argument(
          fmt::format("element {}, {}, is not a whole number below r with all its digits",
                      item.scalars.size(), deck::quoted(word)));
    }
    item.scalars.push_back(to_scalar(*value));
  }
};

}  // namespace

std::unique_ptr<InputFile> open_hex_blobs(std::string const& path) {
  return std::make_unique<HexBlobs>(path);
}
std::unique_ptr<InputFile> open_text_polynomials(std::string const& path) {
  return std::make_unique<TextPolynomials>(path);
}

}  // namespace cyclotome::workloads::kzg_job
