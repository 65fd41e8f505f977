// What is left to do: the orders, less what the findings already hold.
//
// An exponent takes one step at a time. A new factor drops its later steps, so that the results do
// not depend on timing.
#pragma once

#include "workloads/mersenne/depths.hpp"
#include "workloads/mersenne/findings.hpp"
#include "workloads/mersenne/messages.hpp"
#include "workloads/mersenne/settings.hpp"
#include "workloads/workload.hpp"

namespace cyclotome::workloads::mersenne_job {

struct Step {
  /// In the order that an exponent takes them.
  enum class Kind { gcd, proof, cert, factoring, pm1, test };

  Kind kind;
  u32 exponent;
  Order const* order;  ///< null for a gcd or proof, which is finished whatever the deck now says
  double squarings;
  double cost;
};

/// As tasks have it.
std::string name_of(Step::Kind kind);

class Agenda {
 public:
  Agenda(Settings asked, Setting const& setting);

  Settings const settings;
  Findings findings;

  /// Whether the findings have gained an exponent, a known factor or a line since they were read.
  [[nodiscard]] bool has_news() const { return has_news_; }
  /// Throws InputError if an order would alter a finished test.
  void refuse_changes(Setting const& setting) const;
  /// Plans anew for this device, but for the depths that earlier starts chose.
  void adopt(device::Description const& device);
  [[nodiscard]] Costs const& costs() const { return costs_; }
  [[nodiscard]] store::Tables tables() const;

  /// Counts the levels that are now whole, and makes the lines of finished factoring. Tells whether
  /// it made any.
  bool settle(u32 exponent);
  std::vector<Step> steps_left(u32 exponent);
  /// Whether a work line needs nothing more, and all its result lines are made.
  bool is_finished(Order const& order, u32 exponent);
  [[nodiscard]] bool lacks_its_file(Order const& order, u32 exponent) const;
  /// Whether no step can want the residues that were saved for a proof of this power, or for a gcd.
  [[nodiscard]] bool is_spent(u32 exponent, int power) const;

  /// The k that the order asks for, less the levels that a find has made needless.
  mersenne::FactorWindow window_of(Order const& order, u32 exponent);
  /// How deep the exponent is taken to be factored when its P-1 runs.
  int depth_before_pm1(Order const& order, u32 exponent);
  /// For any step but factoring. A test's has the proof power wanted, and no shift.
  Task task_of(Step const& step);

 private:
  DepthRow const& depths_for(Order const& order, u32 exponent);
  std::pair<int, int> levels_of(Order const& order, u32 exponent);
  std::optional<mersenne::Bounds> bounds_left(Order const& order, u32 exponent);
  [[nodiscard]] bool has_new_factor(Order const& order, u32 exponent) const;
  [[nodiscard]] bool is_certified(CertStep const& cert, u32 exponent) const;
  [[nodiscard]] std::string difference(Order const& order, u32 exponent) const;
  void add_steps(Order const& order, u32 exponent, std::vector<Step>& steps);

  Costs costs_;
  Depths depths_;
  bool has_news_ = false;
};

/// Of the steps and exponents asked for.
std::string digest_of(Settings const& settings);

}  // namespace cyclotome::workloads::mersenne_job
