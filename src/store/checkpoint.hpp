// The saved state of one long unit, in two generations.
#pragma once

#include <gmpxx.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cyclotome::store {

inline constexpr std::uint64_t kCheckpointVersion = 1;

/// Named whole numbers from 0 up: counts and plain residues, which any device can take up.
using Checkpoint = std::map<std::string, mpz_class>;

/// Hears of a damaged file that has been passed over.
using DamageListener = std::function<void(std::string const&)>;

std::filesystem::path checkpoint_folder(std::filesystem::path const& output);

/// One for each unit that has any, in order of name.
std::vector<std::filesystem::path> latest_checkpoints(std::filesystem::path const& output);
/// What the file says its digest is, without reading the rest; nothing, if it is damaged.
std::string recorded_digest(std::filesystem::path const& path);

/// Throws if the file is damaged, and LaterFormat if a later cyclotome wrote it.
Checkpoint read_checkpoint(std::filesystem::path const& path);

class CheckpointFiles {
 public:
  CheckpointFiles(std::filesystem::path const& output, std::string const& name);

  /// The one that was the latest becomes the previous.
  void save(Checkpoint const& checkpoint) const;
  /// The latest that is whole. A damaged one is set aside, so that it displaces no good one.
  [[nodiscard]] std::optional<Checkpoint> load(DamageListener const& on_damage) const;
  void remove() const;

 private:
  std::filesystem::path latest_;
  std::filesystem::path previous_;
};

}  // namespace cyclotome::store
