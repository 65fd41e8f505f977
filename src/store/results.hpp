// The file results.h5: what was asked, by which program, and the tables that came of it.
#pragma once

#include <filesystem>

#include "store/bulk.hpp"
#include "store/table.hpp"

namespace cyclotome::store {

inline constexpr std::uint64_t kFormatVersion = 1;

struct Results {
  std::string program_version;
  std::string job;
  std::string deck;
  /// Of everything that decides the results: equal digests mean the same work.
  std::string input_digest;
  bool complete = false;
  Tables tables;
  // These two are written, and not read back.
  std::map<std::string, std::string> notes{};  ///< more attributes
  Bulk bulk{};
};

std::filesystem::path results_path(std::filesystem::path const& output);

/// Replaces the folder's results at one stroke, or throws and leaves the old ones.
void save(Results const& results, std::filesystem::path const& output);

/// Throws if the file is damaged, differs from its digests, or has a later format.
Results load(std::filesystem::path const& output);

}  // namespace cyclotome::store
