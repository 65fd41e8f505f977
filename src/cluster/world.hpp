// The MPI ranks, and messages between them. Waiting sleeps, where MPI's own would spin.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "cluster/work.hpp"

namespace cyclotome::cluster {

/// Sleeps that lengthen while nothing happens.
class Backoff {
 public:
  explicit Backoff(std::chrono::microseconds longest = std::chrono::milliseconds(1))
      : longest_(longest) {}

  std::chrono::microseconds next();
  void sleep();
  void reset() { pause_ = kShortest; }

 private:
  static constexpr std::chrono::microseconds kShortest{20};
  std::chrono::microseconds longest_;
  std::chrono::microseconds pause_ = kShortest;
};

/// The MPI library's name and version. MPI need not be running.
std::string mpi_version();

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

  /// Never waits for the receiver, which may be this rank.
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
  /// Ends this rank in step with the others, whatever its other threads are doing.
  [[noreturn]] void leave(int exit_status) const;

 private:
  struct Outbox;

  [[nodiscard]] std::optional<Letter> poll_from(int sender) const;
  void finalize() const;

  int rank_ = 0;
  int size_ = 1;
  std::string host_;
  std::unique_ptr<Outbox> outbox_;
};

}  // namespace cyclotome::cluster
