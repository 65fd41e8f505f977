// The file results.h5: what was asked, by which program, and the tables that came of it.
#pragma once

#include <filesystem>

#include "store/bulk.hpp"
#include "store/checkpoint.hpp"
#include "store/table.hpp"

namespace cyclotome::store {

inline constexpr std::uint64_t kFormatVersion = 1;

struct Results {
  std::string program_version;
  std::string job;
  std::string deck;
  std::string input_digest;  ///< of the work that the latest start asked for
  bool complete = false;
  Tables tables;
  // These two are written, and not read back.
  std::map<std::string, std::string> notes{};  ///< more attributes
  Bulk bulk{};
};

std::filesystem::path results_path(std::filesystem::path const& output);

std::string digest_of(Table const& table);

/// Replaces the folder's results at one stroke, or throws and leaves the old ones. Those of an
/// incomplete run get a spare copy.
void save(Results const& results, std::filesystem::path const& output);

/// Throws if the file is damaged, differs from its digests, or has a later format.
Results load(std::filesystem::path const& output);
/// As `load`, but takes the spare in place of a damaged file.
Results load_or_spare(std::filesystem::path const& output, DamageListener const& on_damage);

}  // namespace cyclotome::store
