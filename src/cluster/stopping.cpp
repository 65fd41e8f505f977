#include "cluster/stopping.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "cluster/log.hpp"
#include "deck/text.hpp"

namespace cyclotome::cluster {
namespace {

auto const kProcessStart = std::chrono::steady_clock::now();
std::atomic<int> last_signal = 0;

/// Slurm sets SLURM_JOB_END_TIME only from 23.02 on.
std::optional<double> ask_squeue() {
  std::unique_ptr<FILE, int (*)(FILE*)> const pipe(
      // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed
      popen(R"(SLURM_TIME_FORMAT=%s timeout 20 squeue --noheader --format=%e \
                 --jobs="$SLURM_JOB_ID" 2>/dev/null)",
            "r"),
      pclose);
  std::array<char, 64> line{};
  if (!pipe || std::fgets(line.data(), line.size(), pipe.get()) == nullptr) {
    log_warning("squeue does not say when this Slurm job ends; set time_limit to stop in time");
    return std::nullopt;
  }
  return deck::parse_real(line.data());
}

std::optional<Deadline> slurm_deadline() {
  std::optional<double> end;
  if (char const* const text = std::getenv("SLURM_JOB_END_TIME")) {
    end = deck::parse_real(text);
  } else if (std::getenv("SLURM_JOB_ID") != nullptr) {
    end = ask_squeue();
  }
  if (!end) return std::nullopt;
  std::chrono::duration<double> const now = std::chrono::system_clock::now().time_since_epoch();
  double const left = *end - now.count();
  // Slurm kills, and many ranks may be saving at once to a busy disk.
  double const margin = std::clamp(left / 50, 1.5, 120.0);
  return Deadline{uptime() + left - margin, uptime() + left - margin / 2, "Slurm's time limit"};
}

}  // namespace

double uptime() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - kProcessStart).count();
}

void catch_stop_signals() {
  for (int const number : {SIGUSR1, SIGTERM, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = [](int caught) { last_signal = caught; };
    action.sa_flags = SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0);
    sigaction(number, &action, nullptr);
  }
}

std::string_view caught_signal() {
  int const number = last_signal;
  return number == 0 ? "" : number == SIGUSR1 ? "USR1" : number == SIGTERM ? "TERM" : "Ctrl-C";
}

std::optional<Deadline> find_deadline(std::optional<double> time_limit) {
  std::optional<Deadline> slurm = slurm_deadline();
  if (!time_limit) return slurm;
  Deadline const own{*time_limit - std::min(*time_limit / 10, 1.0), *time_limit, "time_limit"};
  return slurm && slurm->start_saving < own.start_saving ? slurm : own;
}

}  // namespace cyclotome::cluster
