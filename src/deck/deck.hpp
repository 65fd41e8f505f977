// Reads a YAML deck strictly: one document, no repeated key, and a bounded size.
#pragma once

#include "deck/value.hpp"

namespace cyclotome::deck {

struct Deck {
  Value root;
  /// YAML that gives the same values: the file's own text, if it is UTF-8 and nothing overrides it.
  std::string text;
};

/// Each override has the form key.path=value, with the value in YAML.
Deck parse(std::string const& text, std::string const& source,
           std::vector<std::string> const& overrides = {});
Deck load(std::filesystem::path const& path, std::vector<std::string> const& overrides);

}  // namespace cyclotome::deck
