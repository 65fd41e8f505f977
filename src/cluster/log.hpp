// The log goes to standard output, and warnings and errors to standard error.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace cyclotome::cluster {

/// Whether a person is watching standard output, through mpirun too.
bool output_is_terminal();

void log_info(std::string_view line);
void log_warning(std::string_view line);
void log_error(std::string_view line);

inline constexpr int kFinished = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kStopped = 75;  ///< cleanly, with work left

int exit_status_of(std::exception const& error);
/// Logs the error, and gives the exit status for it.
int report(std::exception const& error);

/// As in 1:02:03, or 12d 1:02:03.
std::string format_duration(double seconds);
/// Three digits and a prefix, as in "1.25 G", for a unit to follow.
std::string format_count(double count);

}  // namespace cyclotome::cluster
