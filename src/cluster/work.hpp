// What the runner needs of a job: a campaign that cuts it into units on rank 0, and a worker that
// runs units on every rank.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "store/table.hpp"

namespace cyclotome::cluster {

using Message = nlohmann::json;

struct Unit {
  Message task;         ///< all that a worker needs
  double cost;          ///< in rough seconds
  std::string measure;  ///< what its rate counts, such as "iterations"
  double amount;        ///< how many of those it holds
};

struct Outlook {
  double cost_left;  ///< of all that is not recorded, running units too
  std::string summary;
};

class Campaign {
 public:
  Campaign() = default;
  Campaign(Campaign const&) = delete;
  Campaign& operator=(Campaign const&) = delete;
  virtual ~Campaign() = default;

  /// Takes up an unfinished run of the same work, before `start`.
  virtual void restore(store::Tables const& tables) = 0;
  virtual void start(int ranks) = 0;

  /// Nothing, if all that is left waits on running units. With none running, the job is done.
  virtual std::optional<Unit> next_unit() = 0;
  virtual void record(Unit const& unit, Message const& result) = 0;

  [[nodiscard]] virtual Outlook outlook() const = 0;
  /// All that has finished.
  [[nodiscard]] virtual store::Tables tables() const = 0;
};

/// Hears what fraction of a unit is done.
using ProgressListener = std::function<void(double)>;

/// Runs a task and gives its result. To throw is to end the run on every rank.
using Worker = std::function<Message(Message const& task, ProgressListener const& progress)>;

}  // namespace cyclotome::cluster
