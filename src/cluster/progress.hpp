// Shows how far a run is: a bar on a terminal, and plain lines, ever further apart, in a log.
#pragma once

#include <map>
#include <string>

namespace cyclotome::cluster {

struct Progress {
  double seconds;  ///< since the run started
  double cost_done;
  double cost_left;
  std::map<std::string, double> amounts_done;  ///< by measure
  std::string summary;
};

class ProgressDisplay {
 public:
  explicit ProgressDisplay(bool on_terminal);

  [[nodiscard]] bool due(double seconds) const { return seconds >= next_showing_; }
  void show(Progress const& now);

 private:
  bool on_terminal_;
  double next_showing_;
  /// Rates are taken since `earlier_`, which `recent_` replaces every few seconds.
  Progress earlier_{};
  Progress recent_{};
};

}  // namespace cyclotome::cluster
