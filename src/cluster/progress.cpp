#include "cluster/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "cluster/log.hpp"

namespace cyclotome::cluster {
namespace {

constexpr double kBarSeconds = 0.2;
constexpr double kFirstLineSeconds = 1;
constexpr double kMaxLineSeconds = 60;
constexpr double kRateSeconds = 10;
constexpr int kBarWidth = 16;

/// A line that wrapped could not be redrawn.
std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string Pace::line() const {
  std::string line = fmt::format("{:.1f}%", 100 * fraction);
  if (seconds_left) line += fmt::format(", {} left", format_duration(*seconds_left));
  for (auto const& [measure, rate] : per_second)
    line += fmt::format(", {}{}{}/s", format_count(rate), rate < 999.5 ? "" : " ", measure);
  return line + ", " + summary;
}

Pace PaceMeter::read(Progress const& now) {
  if (now.seconds - recent_.seconds >= kRateSeconds && now.cost_done != recent_.cost_done)
    earlier_ = std::exchange(recent_, now);
  double const interval = now.seconds - earlier_.seconds;
  double const done = now.cost_before + now.cost_done;
  Pace pace{now.cost_left > 0 ? done / (done + now.cost_left) : 1, {}, {}, now.summary};
  if (now.cost_done > earlier_.cost_done)
    pace.seconds_left = now.cost_left * interval / (now.cost_done - earlier_.cost_done);
  for (auto const& [measure, amount] : now.amounts_done) {
    if (double const more = amount - earlier_.amounts_done[measure]; more > 0)
      pace.per_second[measure] = more / interval;
  }
  return pace;
}

ProgressDisplay::ProgressDisplay(bool on_terminal)
    : on_terminal_(on_terminal), next_showing_(on_terminal ? 0 : kFirstLineSeconds) {}

void ProgressDisplay::show(double seconds, Pace const& pace) {
  next_showing_ = seconds + (on_terminal_ ? kBarSeconds : std::min(seconds, kMaxLineSeconds));
  if (!on_terminal_) {
    log_info(pace.line());
    return;
  }
  std::string const bar = fmt::format(
      "[{:<{}}] {}", std::string(static_cast<int>(std::max(pace.fraction, 0.0) * kBarWidth), '#'),
      kBarWidth, pace.line());
  fmt::print("\r{}\033[K", bar.substr(0, terminal_width() - 1));
  std::fflush(stdout);
}

}  // namespace cyclotome::cluster
