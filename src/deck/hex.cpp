#include "deck/hex.hpp"

namespace cyclotome::deck {

void from_hex(std::string_view text, std::span<std::uint8_t> bytes) {
  text = without_0x(text);
  if (text.size() != 2 * bytes.size())
    throw std::invalid_argument(
        fmt::format("it has {} hex digits, not {}", text.size(), 2 * bytes.size()));
  bool all_hex = true;
  auto const value = [&](unsigned char digit) {
    bool const is_letter = static_cast<unsigned char>((digit | 0x20) - 'a') < 6;
    all_hex &= is_letter || static_cast<unsigned char>(digit - '0') < 10;
    return (digit & 0xf) + (is_letter ? 9 : 0);
  };
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = value(text[2 * i]) << 4 | value(text[2 * i + 1]);
  if (!all_hex)
    throw std::invalid_argument(fmt::format("its character {} is not a hex digit",
                                            text.find_first_not_of("0123456789abcdefABCDEF")));
}

}  // namespace cyclotome::deck
