// The MPI ranks, and messages between them. Waiting sleeps, where MPI's own would spin.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "cluster/work.hpp"

namespace cyclotome::cluster {

/// Sleeps that lengthen while nothing happens.
class Backoff {
 public:
  void sleep();
  void reset() { pause_ = kShortest; }

 private:
  static constexpr std::chrono::microseconds kShortest{20};
  static constexpr std::chrono::microseconds kLongest{1000};
  std::chrono::microseconds pause_ = kShortest;
};

/// Keeps MPI running. Any thread may use it, but only one at a time.
class World {
 public:
  struct Letter {
    int sender;
    Message message;
  };

  World();
  World(World const&) = delete;
  World& operator=(World const&) = delete;
  ~World();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::string const& host() const { return host_; }

  void send(int receiver, Message const& message) const;
  /// A message from any rank, if one has come.
  [[nodiscard]] std::optional<Letter> poll() const;
  [[nodiscard]] Message receive(int sender) const;

  /// Rank 0's message, on every rank.
  [[nodiscard]] Message broadcast(Message const& message) const;
  /// Every rank's message on rank 0, and nothing on the others.
  [[nodiscard]] std::vector<Message> gather(Message const& message) const;

  /// Ends every rank at once.
  [[noreturn]] void abort(int exit_status) const;

 private:
  [[nodiscard]] std::optional<Letter> poll_from(int sender) const;

  int rank_ = 0;
  int size_ = 1;
  std::string host_;
};

}  // namespace cyclotome::cluster
