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

ProgressDisplay::ProgressDisplay(bool on_terminal)
    : on_terminal_(on_terminal), next_showing_(on_terminal ? 0 : kFirstLineSeconds) {}

void ProgressDisplay::show(Progress const& now) {
  next_showing_ =
      now.seconds + (on_terminal_ ? kBarSeconds : std::min(now.seconds, kMaxLineSeconds));
  if (now.seconds - recent_.seconds >= kRateSeconds) earlier_ = std::exchange(recent_, now);
  double const interval = now.seconds - earlier_.seconds;

  double const fraction = now.cost_left > 0 ? now.cost_done / (now.cost_done + now.cost_left) : 1;
  std::string line = fmt::format("{:.1f}%", 100 * fraction);
  if (double const pace = (now.cost_done - earlier_.cost_done) / interval; pace > 0) {
    line += fmt::format(", {} left", format_duration(now.cost_left / pace));
  }
  for (auto const& [measure, amount] : now.amounts_done) {
    double const rate = (amount - earlier_.amounts_done[measure]) / interval;
    if (rate > 0)
      line += fmt::format(", {}{}{}/s", format_count(rate), rate < 999.5 ? "" : " ", measure);
  }
  line += ", " + now.summary;
  if (!on_terminal_) {
    log_info(line);
    return;
  }
  std::string const bar = fmt::format(
      "[{:<{}}] {}", std::string(static_cast<int>(fraction * kBarWidth), '#'), kBarWidth, line);
  fmt::print("\r{}\033[K", bar.substr(0, terminal_width() - 1));
  std::fflush(stdout);
}

}  // namespace cyclotome::cluster
