// Shows how far a run is: a bar on a terminal, and plain lines, ever further apart, in a log.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace cyclotome::cluster {

/// The totals of one start.
struct Progress {
  double seconds;
  double cost_before;  ///< done by earlier starts
  double cost_done;
  double cost_left;
  std::map<std::string, double> amounts_done;  ///< by measure
  std::string summary;
};

struct Pace {
  double fraction = 0;
  std::optional<double> seconds_left;
  std::map<std::string, double> per_second;  ///< by measure
  std::string summary;

  /// As in "12.5%, 1:02:03 left, 5.2 k iterations/s, 3 of 9 exponents done".
  [[nodiscard]] std::string line() const;
};

class PaceMeter {
 public:
  Pace read(Progress const& now);

 private:
  /// Rates are taken since `earlier_`, which `recent_` replaces once it has moved on.
  Progress earlier_{};
  Progress recent_{};
};

class ProgressDisplay {
 public:
  explicit ProgressDisplay(bool on_terminal);

  [[nodiscard]] bool due(double seconds) const { return seconds >= next_showing_; }
  void show(double seconds, Pace const& pace);

 private:
  bool on_terminal_;
  double next_showing_;
};

}  // namespace cyclotome::cluster
