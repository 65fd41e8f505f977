// A fixed linear map of points of G1, written down once as sums and products with scalars, and then
// applied to many rows. All the products that can share a launch do.
#pragma once

#include <optional>
#include <vector>

#include "cyclotome/curve/glv.hpp"
#include "cyclotome/device/memory.hpp"

namespace cyclotome::curve {

/// Wires 0 to `inputs` - 1 carry a row's points, and each gate adds a wire.
class Circuit {
 public:
  using Wire = int;

  /// The wire times 2^shift, or minus that. No shift is negative.
  struct Term {
    Wire wire;
    bool is_negative = false;
    int shift = 0;
  };

  explicit Circuit(int inputs) : inputs_(inputs), gates_(inputs) {}

  Wire sum(std::vector<Term> terms);
  Wire product(Wire wire, Fr const& factor);

 private:
  friend class CircuitPlan;

  struct Gate {
    std::vector<Term> terms;  ///< by Horner's rule: a shift applies to all the terms so far
    std::optional<Fr> factor;
    int products_before = 0;  ///< on the longest way here
    int sums_since = 0;       ///< since the last of those, this one included
  };

  Wire add(Gate gate);

  int inputs_;
  std::vector<Gate> gates_;
};

class CircuitPlan {
 public:
  /// There are as many outputs as inputs.
  CircuitPlan(device::Space const& space, Circuit const& circuit,
              std::vector<Circuit::Wire> const& outputs);

  /// In place. Throws std::invalid_argument unless the array holds whole rows.
  void apply(device::Array<G1> const& rows) const;

  // What the kernels read. Wires that are not alive together share a slot.
  struct Addend {
    int slot;
    int doublings_after;
    bool is_negative;
  };
  struct Step {
    int slot;
    int first;  ///< among the addends
    int last;
    int multiplier;
  };

 private:
  struct Launch {
    int first;  ///< among the steps
    int count;
    bool multiplies;
  };

  device::Space space_;
  int slots_;
  std::vector<Launch> launches_;
  device::Array<Step> steps_;
  device::Array<Addend> addends_;
  device::Array<Multiplier> multipliers_;
  device::Array<int> output_slots_;
  mutable device::Array<G1> work_;
};

}  // namespace cyclotome::curve
