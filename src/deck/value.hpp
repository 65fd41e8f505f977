// One value of a deck, which knows where it was written. Every reader either gives what was asked
// for, or throws InputError with the file, line, key and remedy.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cyclotome::deck {

using Names = std::vector<std::string_view>;

struct Value {  // NOLINT(misc-no-recursion): the parser bounds the depth
  enum class Kind { empty, scalar, list, map };

  Kind kind = Kind::empty;
  std::string source;  ///< the file, or the --set that gave it
  int line = 0;        ///< from 1, or 0 if there is none
  std::string path;    ///< as in trial_factor.to_bits
  std::string key;     ///< the path's last part, within a map
  std::string scalar;
  std::vector<Value> children;

  [[noreturn]] void fail(std::string_view problem) const;

  /// Insists on a map that has no other keys. An empty value counts as an empty map.
  void allow_only(Names const& keys) const;
  /// The value of a key, or null.
  [[nodiscard]] Value const* find(std::string_view name) const;
  /// The value of a key that must be there. `example` shows the user one.
  [[nodiscard]] Value const& at(std::string_view name, std::string_view example) const;

  [[nodiscard]] std::string const& text() const;
  /// Which of the choices this is, in any letter case.
  [[nodiscard]] std::size_t choice(Names const& choices) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] mpz_class wide_integer(mpz_class const& min, mpz_class const& max) const;
  [[nodiscard]] std::uint64_t integer(std::uint64_t min, std::uint64_t max) const;
  [[nodiscard]] double positive_real() const;
  [[nodiscard]] double bytes() const;
  /// Written as seconds, H:MM:SS or Slurm's D-HH:MM:SS.
  [[nodiscard]] double seconds() const;
  /// A path that exists, in the working folder or else beside the deck.
  [[nodiscard]] std::filesystem::path input_path() const;
};

}  // namespace cyclotome::deck
