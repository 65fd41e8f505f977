#include <algorithm>

#include "deck/table.hpp"
#include "workloads/kzg/formats.hpp"
#include "workloads/kzg/hex.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

constexpr std::string_view kSeparators = " \t\r\n,;\"'";

/// The first test spares nearly every hex digit the search.
bool is_separator(char c) { return (c < '0' || c == ';') && kSeparators.contains(c); }

/// A blob that is damaged is too long for a title, and a dump's line may be all letters.
bool is_hex_title(std::string_view line) {
  return line.size() < 1000 &&
         line.find_first_not_of("0123456789abcdefABCDEF \t,;\"'") != std::string_view::npos &&
         deck::is_title({line, deck::separator_of(line)});
}

/// A blob is a long word, or short lines that add up to one, as hex dumps have it.
class HexBlobs final : public InputFile {
 public:
  /// Finds where each blob lies, and keeps only that.
  explicit HexBlobs(std::string const& path) : file_(path) {
    deck::Lines lines(path, kMaxLineBytes);
    while (std::optional<std::string_view> const content = lines.next_content()) {
      std::string_view const line = *content;
      if (rows_.empty() && is_hex_title(line)) continue;
      for (std::size_t start = 0;
           (start = line.find_first_not_of(kSeparators, start)) != std::string_view::npos;) {
        std::size_t const end =
            std::find_if(line.begin() + start, line.end(), is_separator) - line.begin();
        add_word(line.substr(start, end - start), lines.offset_of(line) + start);
        start = end;
      }
    }
  }

  [[nodiscard]] u64 size() const override { return rows_.size(); }

  Item read(u64 row) override {
    std::string text = file_.text(rows_[row]);
    if (text.size() > kDigits + 2) std::erase_if(text, is_separator);
    Item item{std::vector<kzg::Scalar>(kzg::kBlobScalars)};
    from_hex(text, bytes_of(item.scalars));
    return item;
  }

 private:
  static constexpr std::size_t kMaxLineBytes = std::size_t{512} << 20;
  static constexpr std::size_t kDigits = 2 * kBlobBytes;
  static constexpr std::size_t kLongWord = kDigits / 2;

  void add_word(std::string_view word, u64 offset) {
    std::size_t const digits = without_0x(word).size();
    bool const has_prefix = digits != word.size();
    if (digits > kDigits && digits % kDigits == 0) {
      for (u64 at = word.size() - digits; at < word.size(); at += kDigits)
        rows_.push_back({offset + at, kDigits});
      open_digits_ = 0;
      return;
    }
    if (open_digits_ == 0 || has_prefix || digits >= kLongWord) {
      rows_.push_back({offset, 0});
      open_digits_ = 0;
    }
    rows_.back().size = offset + word.size() - rows_.back().offset;
    open_digits_ =
        digits >= kLongWord || open_digits_ + digits >= kDigits ? 0 : open_digits_ + digits;
  }

  ByteFile file_;
  std::vector<Extent> rows_;
  std::size_t open_digits_ = 0;  ///< of a blob that short words have begun
};

}  // namespace

std::unique_ptr<InputFile> open_hex_blobs(std::string const& path) {
  return std::make_unique<HexBlobs>(path);
}

}  // namespace cyclotome::workloads::kzg_job
