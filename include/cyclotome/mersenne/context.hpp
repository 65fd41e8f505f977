// How a caller watches, saves, stops and resumes a long computation.
#pragma once

#include <map>
#include <string>

#include "cyclotome/mersenne/squarer.hpp"

namespace cyclotome::mersenne {

/// All that a computation needs to go on, on any device, transform and length. It holds the last
/// residue that passed a check, and the unchecked progress since.
struct State {
  std::map<std::string, u64> integers;
  std::map<std::string, Residue> residues;
};

/// How often work was rolled back, by cause.
struct Errors {
  int gerbicz = 0;
  int jacobi = 0;
  int margin = 0;

  [[nodiscard]] int total() const { return gerbicz + jacobi + margin; }
};

/// What a computation ended on, and what went wrong on the way.
struct Account {
  Transform transform = Transform::direct;
  int length = 0;
  Errors errors;
};

/// As `make_squarer`.
using SquarerMaker = std::function<std::unique_ptr<Squarer>(u32, Transform, int)>;

struct Context {
  /// Copies the state from the device. Exceptions from it must be let through.
  using Capture = std::function<State()>;

  /// Empty, or captured from the same request.
  State resume;
  /// Called between products, many times a second, with the fraction done. To throw is to stop.
  std::function<void(double, Capture const&)> on_pause = [](double, Capture const&) {};
  std::function<void(std::string const&)> on_warning = [](std::string const& /*text*/) {};
  SquarerMaker new_squarer = make_squarer;
  /// Iterations between checks.
  u64 stretch = 1'000'000;
  /// Products between pauses, in place of the squarer's own stride.
  std::optional<u64> stride;
};

}  // namespace cyclotome::mersenne
