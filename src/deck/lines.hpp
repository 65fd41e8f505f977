// A text file of any size, a line at a time, and the fields of a line.
#pragma once

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace cyclotome::deck {

/// Lines end in LF, CRLF or CR. Throws InputError for a file that cannot be read, is not text, or
/// has a line over the limit.
class Lines {
 public:
  Lines(std::string path, std::size_t max_line_bytes);

  /// The next line as it stands, less any byte-order mark. It lasts until the next call.
  std::optional<std::string_view> next();
  /// The next that holds more than separators and a comment, without the comment.
  std::optional<std::string_view> next_content();

  /// Of the line last given: its number from 1, and where in the file a part of it starts.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] std::uint64_t offset_of(std::string_view part) const {
    return offset_ + (part.data() - buffer_.data());
  }

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  bool read_more();

  std::string path_;
  std::size_t max_line_bytes_;
  std::ifstream file_;
  std::string buffer_;
  std::uint64_t offset_ = 0;  ///< of the buffer
  std::size_t start_ = 0;     ///< of the next line, in the buffer
  std::uint64_t number_ = 0;
};

/// Without its comment; and empty if only separators are left, or Markdown's fence.
std::string_view content_of(std::string_view line);

/// Semicolons before commas, which may then lie within numbers; a space if there is no other.
char separator_of(std::string_view line);

/// Fields end at the separator, outside double quotes. A space stands for any run of blanks.
class Fields {
 public:
  Fields(std::string_view line, char separator);

  /// Without blanks and quotes around it. Empty fields at the line's end are left out.
  std::optional<std::string_view> next();

 private:
  std::string_view rest_;
  char separator_;
};

}  // namespace cyclotome::deck
