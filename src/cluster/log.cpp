#include "cluster/log.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "deck/input_error.hpp"

namespace cyclotome::cluster {
namespace {

template <class Sink>
spdlog::logger make_logger(std::string const& pattern) {
  spdlog::logger logger("cyclotome", std::make_shared<Sink>());
  logger.set_pattern(pattern);
  return logger;
}

spdlog::logger& problems() {
  static spdlog::logger logger = make_logger<spdlog::sinks::stderr_sink_mt>(
      output_is_terminal() ? "\r\033[K%n: %l: %v" : "%n: %l: %v");
  return logger;
}

}  // namespace

bool output_is_terminal() {
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) return isatty(STDOUT_FILENO) != 0;
  // Open MPI gives every rank a terminal, wherever the launcher's own output goes.
  std::filesystem::path const parent = fmt::format("/proc/{}", getppid());
  std::error_code ignored;
  std::string const launcher = std::filesystem::read_symlink(parent / "exe", ignored).filename();
  std::string const output = std::filesystem::read_symlink(parent / "fd/1", ignored);
  return (launcher == "orterun" || launcher == "prte") &&
         (output.starts_with("/dev/pts/") || output.starts_with("/dev/tty"));
}

void log_info(std::string_view line) {
  // On a terminal a line first wipes the progress bar.
  static spdlog::logger logger = make_logger<spdlog::sinks::stdout_sink_mt>(
      output_is_terminal() ? "\r\033[K%T %v" : "%Y-%m-%d %T %v");
  logger.info(line);
}

void log_warning(std::string_view line) { problems().warn(line); }
void log_error(std::string_view line) { problems().error(line); }

int exit_status_of(std::exception const& error) {
  return dynamic_cast<deck::InputError const*>(&error) != nullptr ? kBadInput : kFailed;
}

int report(std::exception const& error) {
  log_error(error.what());
  return exit_status_of(error);
}

std::string format_duration(double seconds) {
  if (seconds > 1e10) return fmt::format("{:.2g} years", seconds / 31'557'600);
  auto const whole = static_cast<long>(seconds);
  std::string const clock =
      fmt::format("{}:{:02}:{:02}", whole / 3600 % 24, whole / 60 % 60, whole % 60);
  return whole < 86400 ? clock : fmt::format("{}d {}", whole / 86400, clock);
}

std::string format_count(double count) {
  constexpr std::string_view kPrefixes[] = {"", "k", "M", "G", "T", "P", "E"};
  std::size_t prefix = 0;
  for (; count >= 999.5 && prefix + 1 < std::size(kPrefixes); ++prefix) count /= 1000;
  return fmt::format("{:.3g} {}", count, kPrefixes[prefix]);
}

}  // namespace cyclotome::cluster
