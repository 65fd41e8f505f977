// Catch2, of either version, and the published vectors.
#pragma once

#if CATCH2_MAJOR_VERSION >= 3
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace cyclotome::test {

/// The rows of a file under $CYCLOTOME_VECTORS, less a CSV file's header. With a warning, none if
/// that folder is not there.
inline std::vector<std::vector<std::string>> vectors(std::string const& name) {
  char const* const folder = std::getenv("CYCLOTOME_VECTORS");
  std::ifstream file(std::string(folder == nullptr ? "" : folder) + "/" + name);
  std::vector<std::vector<std::string>> rows;
  std::string line;
  if (!file) WARN("Skipped: $CYCLOTOME_VECTORS has no " << name);
  if (name.ends_with(".csv")) std::getline(file, line);
  while (std::getline(file, line)) {
    std::istringstream fields(line);
    rows.emplace_back();
    for (std::string field; std::getline(fields, field, ',');) rows.back().push_back(field);
  }
  return rows;
}

/// What `action` throws, or nothing.
template <class Action>
std::string error_of(Action const& action) {
  try {
    action();
  } catch (std::exception const& error) {
    return error.what();
  }
  return {};
}

}  // namespace cyclotome::test
