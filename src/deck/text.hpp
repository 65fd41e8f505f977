// Text as people write it: files, numbers and near misses.
#pragma once

#include <gmpxx.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cyclotome::deck {

/// A whole file. Throws InputError if it cannot be read, or has more than `max_bytes`.
std::string read_file(std::filesystem::path const& path, std::size_t max_bytes);

/// Reads 140000000, 140_000_000, 1.4e8, 0x2a and 0010 (ten), exactly. Gives nothing for other text,
/// a fraction or a negative number.
std::optional<mpz_class> parse_integer(std::string_view text);

/// A finite number from 0 up, with or without a fraction.
std::optional<double> parse_real(std::string_view text);

/// A number of bytes, such as 500GB or 1.5 TiB.
std::optional<double> parse_bytes(std::string_view text);

/// Seconds, H:MM:SS or D-HH:MM:SS. Not 3:50, which may be minutes or hours.
std::optional<double> parse_duration(std::string_view text);

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
/// Up to any #. A spreadsheet's error, such as #N/A or #REF!, is no comment: a value was lost
/// there.
std::string_view without_comment(std::string_view line);

/// The text in quotes, on one line and cut short, for a message.
std::string quoted(std::string_view text);

/// "Did you mean x? " if one of the choices is a near miss, else nothing.
std::string suggestion(std::string_view word, std::vector<std::string_view> const& choices);

}  // namespace cyclotome::deck
