#include "deck/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "deck/input_error.hpp"
#include "deck/text.hpp"

namespace cyclotome::deck {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view without_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

Lines::Lines(std::string path, std::size_t max_line_bytes)
    : path_(std::move(path)), max_line_bytes_(max_line_bytes), file_(path_, std::ios::binary) {}

void Lines::fail(std::string_view problem) const {
  throw InputError(
      fmt::format("{}{}: {}", path_, number_ > 0 ? fmt::format(":{}", number_) : "", problem));
}

/// Turns every line's end into LF.
bool Lines::read_more() {
  constexpr std::size_t kBlockBytes = 1 << 16;
  buffer_.erase(0, start_);
  offset_ += std::exchange(start_, 0);
  std::size_t const kept = buffer_.size();
  buffer_.resize(kept + kBlockBytes);
  buffer_.resize(kept + file_.read(&buffer_[kept], kBlockBytes).gcount());
  if (!file_ && !file_.eof()) fail(fmt::format("cannot be read: {}", std::strerror(errno)));
  if (buffer_.find('\0', kept) != std::string::npos)
    fail("this is not plain text; save it as UTF-8 text or CSV");
  for (std::size_t at = kept; (at = buffer_.find('\r', at)) != std::string::npos; ++at)
    buffer_[at] = (at + 1 < buffer_.size() ? buffer_[at + 1] : file_.peek()) == '\n' ? ' ' : '\n';
  return buffer_.size() > kept;
}

std::optional<std::string_view> Lines::next() {
  std::size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos) {
    std::size_t const length = buffer_.size() - start_;
    if (length > max_line_bytes_) {
      ++number_;
      fail(fmt::format("this line is longer than the limit of {} MiB; is it the right file?",
                       max_line_bytes_ >> 20));
    }
    if (!read_more()) {
      if (length == 0) return std::nullopt;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', length);
  }
  ++number_;
  std::string_view const line = std::string_view(buffer_).substr(start_, end - start_);
  start_ = end + 1;
  // Files that were joined have a mark at the start of each.
  return without_byte_order_mark(line);
}

std::optional<std::string_view> Lines::next_content() {
  while (std::optional<std::string_view> const line = next()) {
    if (std::string_view const content = content_of(*line); !content.empty()) return content;
  }
  return std::nullopt;
}

std::string_view content_of(std::string_view line) {
  if (line.starts_with("```")) return {};
  line = without_comment(line);
  return line.find_first_not_of(" \t,;|\"'\x1a") == std::string_view::npos ? "" : line;
}

char separator_of(std::string_view line) {
  for (char const separator : {';', '|', ',', '\t'}) {
    if (line.contains(separator)) return separator;
  }
  return ' ';
}

Fields::Fields(std::string_view line, char separator) : rest_(line), separator_(separator) {
  while (!rest_.empty() && (is_blank(rest_.back()) || rest_.back() == separator))
    rest_.remove_suffix(1);
}

std::optional<std::string_view> Fields::next() {
  if (separator_ == ' ') rest_ = without_blanks(rest_);
  if (rest_.empty()) return std::nullopt;
  char const other = separator_ == ' ' ? '\t' : separator_;
  std::size_t end = 0;
  for (bool in_quotes = false; end < rest_.size(); ++end) {
    if (rest_[end] == '"') in_quotes = !in_quotes;
    if (!in_quotes && (rest_[end] == separator_ || rest_[end] == other)) break;
  }
  std::string_view field = without_blanks(rest_.substr(0, end));
  rest_.remove_prefix(std::min(end + 1, rest_.size()));
  if (field.size() >= 2 && field.back() == '"' && (field[0] == '"' || field.starts_with("=\""))) {
    field.remove_suffix(1);
    field = without_blanks(field.substr(field.find('"') + 1));
  }
  return field;
}

}  // namespace cyclotome::deck
