// The file status.json, which a live run rewrites every few seconds. It serves `status`, and shows
// that the folder is in use where the file system has no locks.
#pragma once

#include "cluster/dispatcher.hpp"

namespace cyclotome::cluster {

struct RankName {
  std::string host;
  std::string device;

  /// As in "rank 3 on node7, NVIDIA ...".
  [[nodiscard]] std::string full(std::size_t rank) const;
};

/// One for each rank whose GPU, known by its UUID, an earlier rank has too.
std::vector<std::string> shared_gpu_warnings(std::vector<RankName> const& names);

inline constexpr double kStatusSeconds = 5;

struct Status {
  std::string state;  ///< running, stopped, failed or finished; or killed, as read
  std::string cause;  ///< of stopping
  std::vector<std::string> errors;
  double seconds = 0;  ///< since the latest start
  Pace pace;
  std::vector<RankName> names;
  std::vector<RankAccount> ranks;

  [[nodiscard]] Message to_json() const;
  void write(std::filesystem::path const& output) const;
  /// Nothing, if the file is missing or damaged.
  static std::optional<Status> read(std::filesystem::path const& output);
};

/// Whether another process keeps the file fresh. That can take a few intervals to tell.
bool is_status_alive(std::filesystem::path const& output);

}  // namespace cyclotome::cluster
