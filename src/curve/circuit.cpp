#include "cyclotome/curve/circuit.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <numeric>
#include <stdexcept>

#include "cyclotome/device/for_each.hpp"

namespace cyclotome::curve {
namespace {

/// Rows go in groups whose wires take no more points than this.
constexpr i64 kWorkPoints = device::kIsGpu ? 1 << 22 : 1 << 12;

/// Neighbouring threads take the same step in different rows, so they follow one path.
struct Wires {
  G1* points;
  i64 rows;
  CircuitPlan::Step const* steps;
  CircuitPlan::Addend const* addends;

  [[nodiscard]] CYCLOTOME_INLINE G1& at(int slot, i64 thread) const {
    return points[slot * rows + thread % rows];
  }
};

struct SumWires {
  Wires wires;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    CircuitPlan::Step const step = wires.steps[thread / wires.rows];
    G1 sum{};
    CYCLOTOME_ROLLED
    for (int i = step.first; i < step.last; ++i) {
      CircuitPlan::Addend const addend = wires.addends[i];
      G1 const point = wires.at(addend.slot, thread);
      sum = sum + (addend.is_negative ? -point : point);
      CYCLOTOME_ROLLED
      for (int bit = 0; bit < addend.doublings_after; ++bit) sum = sum.doubled();
    }
    wires.at(step.slot, thread) = sum;
  }
};

struct MultiplyWires {
  Wires wires;
  Multiplier const* multipliers;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    CircuitPlan::Step const step = wires.steps[thread / wires.rows];
    wires.at(step.slot, thread) =
        wires.at(wires.addends[step.first].slot, thread) * multipliers[step.multiplier];
  }
};

struct LoadWires {
  Wires wires;
  G1 const* rows;
  i64 length;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    wires.points[thread] = rows[thread % wires.rows * length + thread / wires.rows];
  }
};

struct StoreWires {
  Wires wires;
  int const* slots;
  G1* rows;
  i64 length;

  CYCLOTOME_INLINE void operator()(i64 i) const {
    rows[i] = wires.at(slots[i % length], i / length);
  }
};

}  // namespace

Circuit::Wire Circuit::sum(std::vector<Term> terms) {
  std::ranges::stable_sort(terms, std::greater<>(), &Term::shift);
  for (std::size_t i = 1; i < terms.size(); ++i) terms[i - 1].shift -= terms[i].shift;
  return add({std::move(terms), std::nullopt});
}

Circuit::Wire Circuit::product(Wire wire, Fr const& factor) { return add({{{wire}}, factor}); }

Circuit::Wire Circuit::add(Gate gate) {
  std::pair<int, int> latest;
  for (Term const& term : gate.terms) {
    Gate const& source = gates_.at(term.wire);
    latest = std::max(latest, source.factor ? std::pair{source.products_before + 1, 0}
                                            : std::pair{source.products_before, source.sums_since});
  }
  gate.products_before = latest.first;
  // A product waits for all the sums that do not wait for it.
  gate.sums_since = gate.factor ? std::numeric_limits<int>::max() : latest.second + 1;
  gates_.push_back(std::move(gate));
  return static_cast<Wire>(gates_.size()) - 1;
}

CircuitPlan::CircuitPlan(device::Space const& space, Circuit const& circuit,
                         std::vector<Circuit::Wire> const& outputs)
    : space_(space), slots_(circuit.inputs_) {
  if (outputs.empty() || std::ssize(outputs) != circuit.inputs_)
    throw std::invalid_argument("a circuit needs as many outputs as inputs");
  std::vector<Circuit::Gate> const& gates = circuit.gates_;
  std::map<std::pair<int, int>, std::vector<Circuit::Wire>> levels;
  std::vector<int> uses(gates.size());
  for (Circuit::Wire const wire : outputs) ++uses.at(wire);
  for (Circuit::Wire wire = circuit.inputs_; wire < std::ssize(gates); ++wire) {
    levels[{gates[wire].products_before, gates[wire].sums_since}].push_back(wire);
    for (Circuit::Term const& term : gates[wire].terms) ++uses[term.wire];
  }

  std::vector<int> slot_of(gates.size());
  std::iota(slot_of.begin(), slot_of.begin() + slots_, 0);
  std::vector<int> vacant;
  std::vector<Step> steps;
  std::vector<Addend> addends;
  std::vector<Multiplier> multipliers;
  for (auto const& [place, level] : levels) {
    launches_.push_back({static_cast<int>(steps.size()), static_cast<int>(level.size()),
                         gates[level.front()].factor.has_value()});
    std::vector<int> vacated;
    for (Circuit::Wire const wire : level) {
      if (vacant.empty()) vacant.push_back(slots_++);
      slot_of[wire] = vacant.back();
      vacant.pop_back();
      Circuit::Gate const& gate = gates[wire];
      steps.push_back({slot_of[wire], static_cast<int>(addends.size()),
                       static_cast<int>(addends.size() + gate.terms.size()),
                       static_cast<int>(multipliers.size())});
      if (gate.factor) multipliers.emplace_back(*gate.factor);
      for (Circuit::Term const& term : gate.terms) {
        addends.push_back({slot_of[term.wire], term.shift, term.is_negative});
        if (--uses[term.wire] == 0) vacated.push_back(slot_of[term.wire]);
      }
    }
    vacant.insert(vacant.end(), vacated.begin(), vacated.end());
  }

  std::vector<int> output_slots(outputs.size());
  std::ranges::transform(outputs, output_slots.begin(), [&](int wire) { return slot_of[wire]; });
  steps_ = device::copy_of("cyclotome::curve::steps", space, steps);
  addends_ = device::copy_of("cyclotome::curve::addends", space, addends);
  multipliers_ = device::copy_of("cyclotome::curve::multipliers", space, multipliers);
  output_slots_ = device::copy_of("cyclotome::curve::output_slots", space, output_slots);
}

void CircuitPlan::apply(device::Array<G1> const& rows) const {
  auto const length = static_cast<i64>(output_slots_.size());
  if (rows.size() % length != 0) throw std::invalid_argument("the array does not hold whole rows");
  auto const count = static_cast<i64>(rows.size() / length);
  auto const group = static_cast<i64>(std::bit_floor(std::max<u64>(kWorkPoints / slots_, 1)));
  G1* const work =
      device::at_least(space_, work_, "cyclotome::curve::wires", std::min(count, group) * slots_);
  for (i64 first = 0; first < count; first += group) {
    Wires wires{work, std::min(group, count - first), nullptr, addends_.data()};
    G1* const some = rows.data() + first * length;
    device::for_each("cyclotome::curve::load_wires", space_, wires.rows * length,
                     LoadWires{wires, some, length});
    for (Launch const& launch : launches_) {
      wires.steps = steps_.data() + launch.first;
      if (launch.multiplies) {
        device::for_each("cyclotome::curve::multiply_wires", space_, wires.rows * launch.count,
                         MultiplyWires{wires, multipliers_.data()});
      } else {
        device::for_each("cyclotome::curve::sum_wires", space_, wires.rows * launch.count,
                         SumWires{wires});
      }
    }
    device::for_each("cyclotome::curve::store_wires", space_, wires.rows * length,
                     StoreWires{wires, output_slots_.data(), some, length});
  }
}

}  // namespace cyclotome::curve
