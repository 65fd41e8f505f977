// What every long computation shares: a squarer, a state to fall back on, and regular pauses.
//
// A computation is a function that goes on from whatever the state says. The same function thus
// starts it, resumes it, and redoes it on a longer transform when the margin runs out.
#pragma once

#include <chrono>
#include <thread>

#include "cyclotome/mersenne/context.hpp"

namespace cyclotome::mersenne {

/// Starts work that owns all its data. Unlike std::async's, this future does not wait when it is
/// dropped, so a gcd of half a minute never delays a stop.
template <class Work>
auto in_background(Work work) {
  std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
  auto outcome = task.get_future().share();
  std::thread(std::move(task)).detach();
  return outcome;
}

template <class Future>
bool is_ready(Future const& future, std::chrono::milliseconds patience = {}) {
  return future.wait_for(patience) == std::future_status::ready;
}

class Session {
 public:
  /// Writes a computation's registers and counters into a state.
  using Live = std::function<void(State&)>;

  Session(u32 exponent, Transform transform, Context const& context);

  /// Calls `computation` until it ends within the margin.
  template <class Computation>
  auto run(Computation const& computation) {
    for (;;) {
      try {
        return computation();
      } catch (OutOfMargin const&) {
        lengthen();
      }
    }
  }

  [[nodiscard]] u32 exponent() const { return exponent_; }
  [[nodiscard]] Context const& context() const { return context_; }
  [[nodiscard]] Account account() const;
  Squarer& squarer() { return *squarer_; }

  /// Holds nothing that was computed outside the margin.
  State state;
  [[nodiscard]] bool has(std::string const& name) const {
    return state.integers.contains(name) || state.residues.contains(name);
  }
  /// 0 if there is none of that name.
  [[nodiscard]] u64 integer(std::string const& name) const;
  [[nodiscard]] mpz_class const& residue(std::string const& name) const {
    return state.residues.at(name).get();
  }
  /// Erases every name that starts so.
  void forget(std::string const& prefix);
  /// Updates the state from the device, if the margin has held.
  void commit(Live const& live);

  /// Later fractions are of the part of the whole that lies between these.
  void enter_part(double from, double to) { part_ = {from, to}; }
  /// Counts products, and tells whether it is time to pause.
  bool pause_due(u64 products = 1) { return (products_ += products) >= stride_; }
  void pause(double fraction, Live const& live = {});
  template <class Future>
  void await(Future const& future, double fraction, Live const& live = {}) {
    while (!is_ready(future, std::chrono::milliseconds(20))) pause(fraction, live);
  }

 private:
  struct OutOfMargin {};

  void open(int longer_than);
  void lengthen();

  u32 exponent_;
  Transform transform_;
  Context const& context_;
  std::unique_ptr<Squarer> squarer_;
  u64 stride_ = 1;
  u64 products_ = 0;
  std::pair<double, double> part_{0, 1};
};

}  // namespace cyclotome::mersenne
