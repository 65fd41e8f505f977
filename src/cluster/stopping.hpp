// What ends a run before its work does: signals, its own time limit, and Slurm's.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cyclotome::cluster {

/// The longest that a stopping run waits for a unit to save.
inline constexpr double kSavingSeconds = 120;

/// Seconds since the process started.
double uptime();

/// From now on USR1, TERM and a first Ctrl-C only ask the run to stop.
void catch_stop_signals();
/// The name of such a signal that has come, or nothing.
std::string_view caught_signal();

/// Its times are uptimes.
struct Deadline {
  double start_saving;
  double end;
  std::string cause;
};

/// The sooner of `time_limit` and the end of the Slurm job, if there is either.
std::optional<Deadline> find_deadline(std::optional<double> time_limit);

}  // namespace cyclotome::cluster
