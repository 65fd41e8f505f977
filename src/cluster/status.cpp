#include "cluster/status.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>
#include <thread>

#include "cluster/stopping.hpp"
#include "store/files.hpp"

namespace cyclotome::cluster {
namespace {

/// Far above the interval, since nodes' clocks differ and shared disks stall.
constexpr std::time_t kStaleSeconds = 120;

std::filesystem::path status_path(std::filesystem::path const& output) {
  return output / "status.json";
}

Message status_file(std::filesystem::path const& output) {
  Message file = Message::parse(std::ifstream(status_path(output)), nullptr, false);
  return file.is_object() ? file : Message::object();
}

std::string own_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

bool may_be_running(Message const& file) {
  if (file.value("state", "") != "running" ||
      std::time(nullptr) - file.value("written", 0L) > kStaleSeconds)
    return false;
  // A dead process has no program even before it is reaped. Another user's gives an error.
  std::error_code error;
  return file.value("host", "") != own_host() ||
         std::filesystem::exists(fmt::format("/proc/{}/exe", file.value("pid", 0)), error) || error;
}

}  // namespace

std::string RankName::full(std::size_t rank) const {
  return fmt::format("rank {} on {}, {}", rank, host, device);
}

std::vector<std::string> shared_gpu_warnings(std::vector<RankName> const& names) {
  std::vector<std::string> warnings;
  std::map<std::string, std::size_t> owners;
  for (std::size_t rank = 0; rank < names.size(); ++rank) {
    if (auto const [owner, is_first] = owners.emplace(names[rank].device, rank); !is_first) {
      warnings.push_back(fmt::format("{} shares its GPU with rank {}; start one rank to a GPU",
                                     names[rank].full(rank), owner->second));
    }
  }
  return warnings;
}

Message Status::to_json() const {
  Message rows = Message::array();
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    rows.push_back({{"host", names[rank].host},
                    {"device", names[rank].device},
                    {"units", ranks[rank].units},
                    {"busy_seconds", ranks[rank].busy_seconds},
                    {"doing", ranks[rank].doing},
                    {"progress", ranks[rank].fraction}});
  }
  return {{"state", state},
          {"cause", cause},
          {"errors", errors},
          {"seconds", seconds},
          {"progress", pace.fraction},
          {"seconds_left", pace.seconds_left ? Message(*pace.seconds_left) : Message()},
          {"per_second", pace.per_second},
          {"summary", pace.summary},
          {"ranks", rows}};
}

void Status::write(std::filesystem::path const& output) const {
  Message file = to_json();
  file.update({{"host", own_host()}, {"pid", getpid()}, {"written", std::time(nullptr)}});
  store::publish_text(status_path(output),
                      file.dump(-1, ' ', false, Message::error_handler_t::replace));
}

std::optional<Status> Status::read(std::filesystem::path const& output) try {
  Message const file = status_file(output);
  Status status{file.at("state"),
                file.at("cause"),
                file.at("errors"),
                file.at("seconds"),
                {file.at("progress"), {}, file.at("per_second"), file.at("summary")},
                {},
                {}};
  if (!file.at("seconds_left").is_null()) status.pace.seconds_left = file.at("seconds_left");
  for (Message const& rank : file.at("ranks")) {
    status.names.push_back({rank.at("host"), rank.at("device")});
    status.ranks.push_back(
        {rank.at("units"), rank.at("busy_seconds"), rank.at("doing"), rank.at("progress")});
  }
  if (status.state == "running" && !may_be_running(file)) status.state = "killed";
  return status;
} catch (Message::exception const&) {
  return std::nullopt;
}

bool is_status_alive(std::filesystem::path const& output) {
  Message const first = status_file(output);
  for (double const end = uptime() + 3 * kStatusSeconds; uptime() < end && may_be_running(first);) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (Message const now = status_file(output); now != first) return may_be_running(now);
  }
  return false;
}

}  // namespace cyclotome::cluster
