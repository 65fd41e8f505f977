// Columns of whole numbers in text, as people and spreadsheets save them.
#pragma once

#include <span>
#include <vector>

#include "deck/lines.hpp"
#include "deck/value.hpp"

namespace cyclotome::deck {

/// The named columns, in any order and among any others, under a header and any titles. Without a
/// header, lines must hold just those columns, in order. Every failure is an InputError.
class Table {
 public:
  static constexpr std::size_t kMaxLineBytes = 1 << 20;

  /// A number may follow `prefix`, in either case, as in M127.
  Table(std::string const& path, Names names, std::string_view prefix = {});

  /// Moves to the next row, if there is one, without looking at its fields.
  bool skip();
  /// As `skip`. The fields, one for each name and none empty, last until the next move.
  bool next();
  [[nodiscard]] std::string_view field(std::size_t column) const { return row_[columns_[column]]; }

  [[nodiscard]] Lines const& lines() const { return lines_; }

 private:
  void split(std::string_view line, char separator);
  void find_first_row();
  bool take_as_header(std::string_view line);

  Lines lines_;
  Names names_;
  std::string_view prefix_;
  std::optional<char> separator_;  ///< the header's
  std::size_t width_;
  std::vector<std::size_t> columns_;
  std::optional<std::string_view> line_;
  bool has_started_ = false;
  std::vector<std::string_view> row_;
};

/// Whether a field is meant as a number, good or bad, and so is no title or heading.
bool starts_as_number(std::string_view field);

/// Whether a line is a title or headings, and no row of numbers or of hex.
bool is_title(Fields fields);

/// Reads a whole number into little-endian limbs, and gives how many it needs; if that is more than
/// there are, they mean nothing. Throws std::invalid_argument, with the field and the cause, for
/// what is no such number or may have been rounded.
std::size_t read_exact(std::string_view field, std::span<std::uint64_t> limbs);

}  // namespace cyclotome::deck
