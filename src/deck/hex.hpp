#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>

namespace cyclotome::deck {

inline std::string_view without_0x(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X") ? text.substr(2) : text;
}

/// Fills `bytes` exactly, or throws std::invalid_argument with the reason.
void from_hex(std::string_view text, std::span<std::uint8_t> bytes);

inline std::string to_hex(std::span<std::uint8_t const> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// A list of numbers or points, as its bytes.
template <class List>
auto bytes_of(List& list) {
  using Byte = std::conditional_t<std::is_const_v<List>, std::uint8_t const, std::uint8_t>;
  return std::span(reinterpret_cast<Byte*>(list.data()), list.size() * sizeof(list[0]));
}

}  // namespace cyclotome::deck
