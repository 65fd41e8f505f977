#include "cluster/world.hpp"

#include <mpi.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <thread>
#include <utility>

namespace cyclotome::cluster {

std::chrono::microseconds Backoff::next() {
  return std::exchange(pause_, std::min(pause_ + pause_ / 4, longest_));
}

void Backoff::sleep() { std::this_thread::sleep_for(next()); }

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return {text.data(), std::strcspn(text.data(), ",\n")};
}

/// Messages on their way.
struct World::Outbox {
  std::deque<std::pair<MPI_Request, std::vector<std::uint8_t>>> parcels;

  /// Whether all have gone.
  bool drain() {
    for (int gone = 1; !parcels.empty(); parcels.pop_front()) {
      MPI_Test(&parcels.front().first, &gone, MPI_STATUS_IGNORE);
      if (gone == 0) return false;
    }
    return true;
  }
  void flush() {
    for (Backoff backoff; !drain();) backoff.sleep();
  }
};

World::World() : outbox_(std::make_unique<Outbox>()) {
  // Started without a launcher, Open MPI would otherwise fork a daemon that nothing here needs.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Such runs would then all share one temporary folder, which the first to end removes.
  if (std::getenv("PMIX_RANK") == nullptr && std::getenv("PMI_RANK") == nullptr) {
    std::error_code ignored;
    std::filesystem::path const own =
        std::filesystem::temp_directory_path(ignored) / ("cyclotome." + std::to_string(getpid()));
    setenv("OMPI_MCA_orte_top_session_dir", own.c_str(), 0);
  }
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

World::~World() { finalize(); }

void World::finalize() const {
  outbox_->flush();
  MPI_Finalize();
}

void World::send(int receiver, Message const& message) const {
  auto& [request, bytes] =
      outbox_->parcels.emplace_back(MPI_REQUEST_NULL, Message::to_cbor(message));
  MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, receiver, 0, MPI_COMM_WORLD,
            &request);
}  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): the outbox waits for the request

std::optional<World::Letter> World::poll_from(int sender) const {
  outbox_->drain();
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

std::optional<World::Letter> World::poll() const { return poll_from(MPI_ANY_SOURCE); }

Message World::receive(int sender) const {
  for (Backoff backoff(std::chrono::milliseconds(10));; backoff.sleep()) {
    if (std::optional<Letter> letter = poll_from(sender)) return std::move(letter->message);
  }
}

Message World::broadcast(Message const& message) const {
  if (rank_ != 0) return receive(0);
  for (int receiver = 1; receiver < size_; ++receiver) send(receiver, message);
  outbox_->flush();
  return message;
}

std::vector<Message> World::gather(Message const& message) const {
  if (rank_ != 0) {
    send(0, message);
    outbox_->flush();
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

void World::leave(int exit_status) const {
  std::fflush(nullptr);
  finalize();
  std::_Exit(exit_status);
}

}  // namespace cyclotome::cluster
