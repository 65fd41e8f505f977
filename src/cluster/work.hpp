// What the runner needs of a job: a campaign that cuts it into units on rank 0, and a worker that
// runs units on every rank.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "store/checkpoint.hpp"
#include "store/table.hpp"

namespace cyclotome::cluster {

using Message = nlohmann::json;

struct Unit {
  Message task;         ///< all that a worker needs
  double cost;          ///< in rough seconds
  std::string measure;  ///< what its rate counts, such as "iterations"
  double amount;        ///< how many of those it holds
  std::string label{};  ///< for `status`, as in "PRP of M127"
  /// For each of its pieces, if it has any: the name of that piece's files, or nothing if it is not
  /// worth saving. Equal names must mean the same computation.
  std::vector<std::string> checkpoints{};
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

  /// Runs where the device may be asked about; the rest run on another thread. Gives the cost of
  /// what earlier starts recorded.
  virtual double start(int ranks) = 0;

  /// Nothing, if all that is left waits on running units. With none running, the job is done.
  virtual std::optional<Unit> next_unit() = 0;
  /// A unit that is stopped is never recorded.
  virtual void record(Unit const& unit, Message const& result) = 0;
  /// Takes what a worker's `seal` gave.
  virtual void record_sealed(Message const& /*sealed*/) {}

  [[nodiscard]] virtual Outlook outlook() const = 0;
  /// All that has finished, and all that the next start needs.
  [[nodiscard]] virtual store::Tables tables() const = 0;
};

/// One computation of a unit, which saves and resumes apart from any others, so that a later start
/// may group them anew. Its files are removed once the unit's result is on disk.
class Piece {
 public:
  Piece() = default;
  Piece(Piece const&) = delete;
  Piece& operator=(Piece const&) = delete;
  virtual ~Piece() = default;

  /// How much of it is done, what a checkpoint brought included.
  virtual void report(double fraction) = 0;
  /// What an earlier start saved. This does read the disk.
  virtual std::optional<store::Checkpoint> saved() = 0;
  virtual bool save_due() = 0;
  /// Written in the background, after the one before it.
  virtual void save(store::Checkpoint checkpoint) = 0;
};

/// The runner, as a running unit sees it. Every call is cheap, and none waits for the disk. Each
/// piece may have a thread of its own.
class Overseer {
 public:
  Overseer() = default;
  Overseer(Overseer const&) = delete;
  Overseer& operator=(Overseer const&) = delete;
  virtual ~Overseer() = default;

  /// How much is done of a unit that has no pieces.
  virtual void report(double fraction) = 0;
  /// Once this is true, save and return null. A unit that does not ask in time is abandoned.
  virtual bool must_stop() = 0;
  /// The most work that a kill may cost.
  [[nodiscard]] virtual double save_seconds() const = 0;
  virtual Piece& piece(std::size_t number) = 0;
};

/// To throw is to stop the run on every rank.
class Worker {
 public:
  Worker() = default;
  Worker(Worker const&) = delete;
  Worker& operator=(Worker const&) = delete;
  virtual ~Worker() = default;

  /// Gives the task's result, or null if it was stopped.
  virtual Message run(Message const& task, Overseer& overseer) = 0;
  /// Called before each save of the results, on another thread, even while `run` runs. Makes
  /// lasting what has been finished since the last call, and describes it, or gives null.
  virtual Message seal() { return {}; }
};

}  // namespace cyclotome::cluster
