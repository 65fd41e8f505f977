// Takes each exponent through trial factoring, and the survivors through their tests.
//
// Factoring goes in *stages*: several cheap bit levels at once, or one dear level cut over many
// units. A stage starts only when the one before has ended, and finds above the first level that
// has one are dropped, so the results depend on neither timing nor the size of units.
#include <fmt/format.h>

#include <queue>

#include "cluster/log.hpp"
#include "store/digest.hpp"
#include "workloads/mersenne/costs.hpp"
#include "workloads/mersenne/findings.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/settings.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using cluster::Unit;
using mersenne::FactorWindow;

// Units are long beside the millisecond that a rank may wait for one, and short enough to share
// out.
constexpr double kMinUnitSeconds = 0.02;
constexpr double kMaxUnitSeconds = 2;
constexpr int kUnitsPerRank = 16;
constexpr std::size_t kMaxUnitWindows = 4096;
/// A third of all exponents have a factor within the first stage's few k, and need no more.
constexpr u128 kFirstStageSize = 1 << 15;
/// In longer runs only primes are logged.
constexpr std::size_t kMaxExponentsToLog = 100;

class Campaign final : public Job {
 public:
  Campaign(Settings settings, Setting const& setting)
      : settings_(std::move(settings)), costs_(device::describe()) {
    findings_.covers_whole_levels = !settings_.factoring || !settings_.factoring->k_range;
    for (u32 const exponent : settings_.exponents) {
      int from_bits = settings_.factoring ? settings_.factoring->from_bits : 0;
      if (!findings_.covers_whole_levels)
        from_bits = level_of(exponent, settings_.factoring->k_range->first) - 1;
      findings_.exponents.push_back({exponent, from_bits, from_bits});
    }
    if (setting.earlier == nullptr) return;
    if (setting.earlier->input_digest != input_digest())
      setting.refuse_change("it is different work");
    findings_.restore(setting.earlier->tables);
    has_work_ = !setting.earlier->complete;
  }

  [[nodiscard]] bool has_work() const override { return has_work_; }

  [[nodiscard]] std::string input_digest() const override {
    store::Sha256 digest;
    for (std::string const& step : settings_.describe_steps()) digest.add_text(step);
    return digest.add(std::as_bytes(std::span(settings_.exponents))).hex();
  }

  [[nodiscard]] std::vector<std::string> plan() const override {
    u32 const largest = settings_.exponents.back();
    std::vector<std::string> lines = settings_.describe_steps();
    lines.insert(lines.begin(),
                 fmt::format("exponents: {}, from {} to {}", settings_.exponents.size(),
                             settings_.exponents.front(), largest));
    if (settings_.factoring)
      lines.push_back(fmt::format("M{} is factored to {} bits", largest, target_bits(largest)));
    if (settings_.test) {
      std::optional<mersenne::Shape> const shape = largest_shape();
      lines.push_back(
          fmt::format("M{} is squared {}", largest,
                      shape ? fmt::format("by {} in {} words", name_of(transform()), shape->words())
                            : "directly, by GMP"));
    }
    return lines;
  }

  [[nodiscard]] double device_bytes() const override {
    // The matrix, a spectrum, the carries, three residues and the twiddles.
    double const bytes_per_word = transform() == mersenne::Transform::ntt ? 54 : 32;
    std::optional<mersenne::Shape> const shape = largest_shape();
    return (settings_.factoring ? 60e6 : 1e6) +
           (settings_.test && shape ? bytes_per_word * shape->words() : 0);
  }

  /// Twice the file, which is rewritten beside itself.
  [[nodiscard]] double disk_bytes() const override {
    return 2 * (2e4 +
                (settings_.test ? 150.0 : 85.0) * static_cast<double>(settings_.exponents.size()));
  }

  [[nodiscard]] store::Tables tables() const override { return findings_.tables(); }

  double start(int ranks) override {
    costs_ = Costs(device::describe());
    double factoring_cost = 0;
    for (Findings::Exponent const& exponent : findings_.exponents) {
      factoring_cost += costs_.of(left_to_factor(exponent));
      cost_left_ += cost_of_rest(exponent);
      queue_next_step(exponent);
    }
    std::ranges::reverse(to_factor_);
    unit_seconds_ =
        std::clamp(factoring_cost / (kUnitsPerRank * ranks), kMinUnitSeconds, kMaxUnitSeconds);
    return 0;
  }

  std::optional<Unit> next_unit() override {
    if (!to_factor_.empty()) return factoring_unit();
    if (!to_test_.empty()) return testing_unit();
    return std::nullopt;
  }

  void record(Unit const& unit, cluster::Message const& result) override {
    cost_left_ -= unit.cost;
    for (std::size_t i = 0; i < result.size(); ++i) {
      if (unit.task.contains("factor")) {
        record_window(unit.task.at("factor").at(i), result[i]);
      } else {
        record_test(unit.task.at("test").at(i), result[i]);
      }
    }
  }

  [[nodiscard]] cluster::Outlook outlook() const override {
    bool const is_done = finished_ == findings_.exponents.size();
    return {is_done ? 0 : cost_left_,
            fmt::format("{} of {} exponents done, {} factored", finished_,
                        findings_.exponents.size(), findings_.factors.size())};
  }

 private:
  struct Stage {
    int to_bits;
    FactorWindow unissued;
    int running = 0;
    std::vector<Find> finds;
  };

  static int level_of(u32 exponent, u128 k) {
    return mersenne::bit_length(FactorWindow{exponent, k, k}.candidate(k));
  }

  [[nodiscard]] mersenne::Transform transform() const {
    return settings_.test && settings_.test->transform ? *settings_.test->transform
                                                       : costs_.faster_transform();
  }
  [[nodiscard]] std::optional<mersenne::Shape> largest_shape() const {
    return shape_for(settings_.exponents.back(), transform());
  }
  [[nodiscard]] mersenne::TestRequest test_of(u32 exponent) const {
    return {exponent, settings_.test->method, transform(), settings_.test->max_iterations};
  }

  [[nodiscard]] int target_bits(u32 exponent) const {
    if (!settings_.factoring) return 0;
    if (settings_.factoring->k_range)
      return level_of(exponent, settings_.factoring->k_range->second);
    return settings_.factoring->to_bits ? *settings_.factoring->to_bits
                                        : costs_.depth_that_pays(exponent, transform());
  }

  [[nodiscard]] FactorWindow window_of(Findings::Exponent const& exponent, int to_bits) const {
    if (findings_.covers_whole_levels)
      return FactorWindow::of_bits(exponent.value, exponent.to_bits, to_bits);
    auto const [first, last] = *settings_.factoring->k_range;
    return FactorWindow{exponent.value, first, last}.within(exponent.to_bits, to_bits);
  }

  [[nodiscard]] bool needs_factoring(Findings::Exponent const& exponent) const {
    return exponent.to_bits < target_bits(exponent.value) &&
           !findings_.tests.contains(exponent.value) &&
           (!findings_.factors.contains(exponent.value) || settings_.factoring->all_factors);
  }
  [[nodiscard]] bool needs_test(u32 exponent) const {
    return settings_.test && !findings_.factors.contains(exponent) &&
           !findings_.tests.contains(exponent);
  }
  [[nodiscard]] FactorWindow left_to_factor(Findings::Exponent const& exponent) const {
    return window_of(exponent, needs_factoring(exponent) ? target_bits(exponent.value) : 0);
  }
  [[nodiscard]] double cost_of_rest(Findings::Exponent const& exponent) const {
    return costs_.of(left_to_factor(exponent)) +
           (needs_test(exponent.value) ? costs_.of(test_of(exponent.value)) : 0);
  }

  void queue_next_step(Findings::Exponent const& exponent) {
    if (needs_factoring(exponent)) {
      to_factor_.push_back(exponent.value);
    } else if (needs_test(exponent.value)) {
      to_test_.push(exponent.value);
    } else {
      ++finished_;
    }
  }

  [[nodiscard]] Stage next_stage(Findings::Exponent const& exponent) const {
    bool const is_first = exponent.to_bits == exponent.from_bits;
    int const target = target_bits(exponent.value);
    int to_bits = exponent.to_bits + 1;
    for (; to_bits < target; ++to_bits) {
      FactorWindow const wider = window_of(exponent, to_bits + 1);
      if (is_first ? wider.size() > kFirstStageSize : costs_.of(wider) > unit_seconds_) break;
    }
    return {to_bits, window_of(exponent, to_bits), 0, {}};
  }

  Unit factoring_unit() {
    Unit unit{{{"factor", cluster::Message::array()}}, 0, "candidates", 0};
    cluster::Message& windows = unit.task.at("factor");
    while (!to_factor_.empty() && unit.cost < unit_seconds_ / 2 &&
           windows.size() < kMaxUnitWindows) {
      u32 const exponent = to_factor_.back();
      if (!stages_.contains(exponent))
        stages_.emplace(exponent, next_stage(findings_.at(exponent)));
      Stage& stage = stages_.at(exponent);
      FactorWindow window = stage.unissued;
      if (double const parts = std::ceil(costs_.of(window) / unit_seconds_); parts > 1) {
        window.last_k = window.first_k + window.size() / static_cast<u128>(parts);
      }
      stage.unissued.first_k += window.size();
      if (stage.unissued.empty()) to_factor_.pop_back();
      ++stage.running;
      windows.push_back(window);
      unit.cost += costs_.of(window);
      unit.amount += static_cast<double>(window.size());
    }
    return unit;
  }

  Unit testing_unit() {
    Unit unit{{{"test", cluster::Message::array()}}, 0, "iterations", 0};
    for (; !to_test_.empty() && unit.cost < kMinUnitSeconds; to_test_.pop()) {
      mersenne::TestRequest const test = test_of(to_test_.top());
      unit.task.at("test").push_back(test);
      unit.cost += costs_.of(test);
      unit.amount += static_cast<double>(test.iterations());
    }
    return unit;
  }

  void record_window(FactorWindow const& window, std::vector<Find> const& finds) {
    Stage& stage = stages_.at(window.exponent);
    stage.finds.insert(stage.finds.end(), finds.begin(), finds.end());
    if (--stage.running > 0 || !stage.unissued.empty()) return;

    Findings::Exponent& exponent = findings_.at(window.exponent);
    exponent.to_bits = stage.to_bits;
    cost_left_ -= cost_of_rest(exponent);
    if (!stage.finds.empty() && !settings_.factoring->all_factors) {
      exponent.to_bits = std::ranges::min(stage.finds, {}, &Find::bits).bits;
    }
    for (Find const& find : stage.finds) {
      if (find.bits <= exponent.to_bits) record_factors(exponent.value, find.primes);
    }
    cost_left_ += cost_of_rest(exponent);
    stages_.erase(window.exponent);
    queue_next_step(exponent);
  }

  void record_factors(u32 exponent, std::vector<std::string> const& primes) {
    for (std::string const& prime : primes) {
      if (findings_.factors[exponent].emplace(prime).second && logs_everything()) {
        cluster::log_info(fmt::format("M{} has the factor {}", exponent, prime));
      }
    }
  }

  void record_test(mersenne::TestRequest const& test, TestRow const& row) {
    findings_.tests[test.exponent] = row;
    ++finished_;
    if (row.status.ends_with("prime")) {
      cluster::log_info(fmt::format("M{} is {}", test.exponent,
                                    row.status == "prime" ? "prime" : "a probable prime"));
    } else if (logs_everything()) {
      cluster::log_info(fmt::format("M{} is {}: res64 {:016X} after {} iterations", test.exponent,
                                    row.status, row.res64, row.iterations));
    }
  }

  [[nodiscard]] bool logs_everything() const {
    return settings_.exponents.size() <= kMaxExponentsToLog;
  }

  Settings settings_;
  Costs costs_;
  Findings findings_;
  std::vector<u32> to_factor_;  ///< taken from the back, so that exponents begun are finished first
  std::priority_queue<u32> to_test_;  ///< the longest first
  std::map<u32, Stage> stages_;
  double unit_seconds_ = 0;
  double cost_left_ = 0;
  std::size_t finished_ = 0;
  bool has_work_ = true;
};

}  // namespace

std::unique_ptr<Job> read_job(deck::Value const& root, Setting const& setting) {
  return std::make_unique<Campaign>(Settings::read(root), setting);
}

Workload workload() {
  return {
      "mersenne", {"exponents", "trial_factor", "test"}, read_job, make_worker, print, self_tests,
      benchmarks};
}

}  // namespace cyclotome::workloads::mersenne_job
