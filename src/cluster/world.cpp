#include "cluster/world.hpp"

#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace cyclotome::cluster {

void Backoff::sleep() {
  std::this_thread::sleep_for(pause_);
  pause_ = std::min(pause_ + pause_ / 2, kLongest);
}

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED)
    throw std::runtime_error("this MPI was built without thread support");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  host_.assign(name.data(), length);
}

World::~World() { MPI_Finalize(); }

// NOLINTBEGIN(readability-convert-member-functions-to-static): they need MPI to be running
void World::send(int receiver, Message const& message) const {
  std::vector<std::uint8_t> const bytes = Message::to_cbor(message);
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, receiver, 0, MPI_COMM_WORLD);
}

std::optional<World::Letter> World::poll_from(int sender) const {
  int arrived = 0;
  MPI_Status status;
  // A probe may look before it lets messages in, so only a second miss means that none has come.
  for (int tries = 0; tries < 2 && arrived == 0; ++tries)
    MPI_Iprobe(sender, 0, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return std::nullopt;
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  std::vector<std::uint8_t> bytes(count);
  MPI_Recv(bytes.data(), count, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return Letter{status.MPI_SOURCE, Message::from_cbor(bytes)};
}
// NOLINTEND(readability-convert-member-functions-to-static)

std::optional<World::Letter> World::poll() const { return poll_from(MPI_ANY_SOURCE); }

Message World::receive(int sender) const {
  for (Backoff backoff;; backoff.sleep()) {
    if (std::optional<Letter> letter = poll_from(sender)) return std::move(letter->message);
  }
}

Message World::broadcast(Message const& message) const {
  if (rank_ != 0) return receive(0);
  for (int receiver = 1; receiver < size_; ++receiver) send(receiver, message);
  return message;
}

std::vector<Message> World::gather(Message const& message) const {
  if (rank_ != 0) {
    send(0, message);
    return {};
  }
  std::vector<Message> all(1, message);
  for (int sender = 1; sender < size_; ++sender) all.push_back(receive(sender));
  return all;
}

void World::abort(int exit_status) const {
  std::fflush(nullptr);
  if (size_ > 1) MPI_Abort(MPI_COMM_WORLD, exit_status);
  std::_Exit(exit_status);
}

}  // namespace cyclotome::cluster
