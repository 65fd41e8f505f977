// Hands out each exponent's next step, and records what comes of it.
#include <fmt/format.h>

#include "cluster/log.hpp"
#include "deck/input_error.hpp"
#include "workloads/mersenne/factoring_queue.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/plan.hpp"
#include "workloads/mersenne/recorder.hpp"
#include "workloads/mersenne/residue_files.hpp"
#include "workloads/mersenne/squaring_queue.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using cluster::Message;
using cluster::Unit;

// Units are short enough to share out. Those of factoring are never saved, so the longest is also
// the most that a stop loses.
constexpr double kMaxUnitSeconds = 2;
constexpr int kUnitsPerRank = 16;

class Campaign final : public Job {
 public:
  Campaign(deck::Value const& root, Setting const& setting)
      : agenda_(std::make_unique<Agenda>(Settings::read(root), setting)),
        setting_{setting.output, nullptr, setting.disk_limit},
        disk_(disk_for(1)),
        recorder_(*agenda_) {
    agenda_->refuse_changes(setting);
    name_bad_lines();
    if (deck::Value const* const seconds = root.find("checkpoint_seconds"))
      longest_unit_ = std::clamp(seconds->positive_real() / 4, kMinUnitSeconds, kMaxUnitSeconds);
    for (Coverage::Levels const& levels : agenda_->findings.coverage.exponents()) {
      agenda_->settle(levels.exponent);
      for (Step const& step : agenda_->steps_left(levels.exponent)) {
        has_steps_ = true;
        if (step.kind != Step::Kind::test) continue;
        int const power = agenda_->task_of(step).proof_power;
        proof_bytes_ += ProofDisk::file_bytes(step.exponent, power);
        peak_bytes_ = std::max(peak_bytes_, ProofDisk::peak_bytes(step.exponent, power));
      }
    }
  }

  [[nodiscard]] bool has_work() const override { return has_steps_ || agenda_->has_news(); }
  [[nodiscard]] std::string input_digest() const override { return digest_of(agenda_->settings); }
  [[nodiscard]] store::Tables tables() const override { return agenda_->tables(); }

  [[nodiscard]] std::vector<std::string> plan() const override {
    if (!factoring_) agenda_->adopt(device::describe());
    return describe_plan(*agenda_, disk_);
  }
  [[nodiscard]] double device_bytes() const override { return device_bytes_of(*agenda_); }
  /// Proofs shrink to fit, so only the rest can be too much.
  [[nodiscard]] double disk_bytes() const override {
    double const plain = plain_disk_bytes(*agenda_, 1);
    double const all = plain + disk_.held() + std::min(proof_bytes_ + peak_bytes_, disk_.room());
    return std::max(plain, std::min(all, setting_.disk_limit.value_or(all)));
  }

  [[nodiscard]] Message worker_settings() const override {
    return {{"output", setting_.output.string()},
            {"pm1_bytes", agenda_->settings.pm1_bytes.value_or(-1)},
            {"at_once", agenda_->settings.at_once.value_or(0)}};
  }

  void clear_leftovers() const override {
    for (ResidueFiles const& files : ResidueFiles::all_in(setting_.output)) {
      if (agenda_->is_spent(files.exponent(), files.power())) files.remove();
    }
  }

  void tidy() const override {
    clear_leftovers();
    std::error_code unless_empty;
    std::filesystem::remove(residue_folder(setting_.output), unless_empty);
  }

  double start(int ranks) override {
    idle_ranks_ = ranks;
    agenda_->adopt(device::describe());
    disk_ = disk_for(ranks);
    squaring_.emplace(*agenda_, disk_, ranks);
    std::vector<Step> firsts;
    double factoring_cost = 0;
    for (Coverage::Levels const& levels : agenda_->findings.coverage.exponents()) {
      agenda_->settle(levels.exponent);
      std::vector<Step> const steps = agenda_->steps_left(levels.exponent);
      count_steps(steps, 1);
      for (Step const& step : steps)
        factoring_cost += step.kind == Step::Kind::factoring ? step.cost : 0;
      if (!steps.empty()) firsts.push_back(steps.front());
    }
    factoring_.emplace(*agenda_, std::clamp(factoring_cost / (kUnitsPerRank * ranks),
                                            kMinUnitSeconds, longest_unit_));
    for (Step const& step : firsts) enqueue(step);
    unfinished_ = firsts.size();
    return cost_of_findings();
  }

  std::optional<Unit> next_unit() override {
    if (factoring_->empty() && squaring_->empty()) return std::nullopt;
    std::size_t const idle_ranks = idle_ranks_--;
    // Factoring can be cut up to fill any gap, so longer steps go before it.
    return factoring_->empty() || squaring_->outweighs(factoring_->unit_seconds())
               ? squaring_->next_unit(idle_ranks)
               : factoring_->next_unit();
  }

  void record(Unit const& unit, Message const& result) override {
    ++idle_ranks_;
    for (auto const& [kind, answers] : result.items()) {
      for (std::size_t i = 0; i < answers.size(); ++i)
        record_answer(kind, unit.task.at(kind).at(i), answers[i]);
    }
  }

  [[nodiscard]] cluster::Outlook outlook() const override {
    std::size_t const count = agenda_->findings.coverage.exponents().size();
    return {unfinished_ == 0 ? 0 : cost_left_,
            fmt::format("{} of {} exponents done, {} factor(s) known", count - unfinished_, count,
                        agenda_->findings.factors.size())};
  }

 private:
  [[nodiscard]] ProofDisk disk_for(std::size_t ranks) const {
    return {setting_, *agenda_, plain_disk_bytes(*agenda_, ranks)};
  }

  void name_bad_lines() const {
    Settings const& settings = agenda_->settings;
    for (std::string const& problem : settings.bad_lines)
      cluster::log_warning(problem + "; the line is skipped");
    bool has_good_line = false;
    for (auto const& [exponent, orders] : settings.line_orders) {
      for (Order const& order : orders) {
        bool const lacks_file = agenda_->lacks_its_file(order, exponent);
        has_good_line |= !lacks_file;
        if (!lacks_file) continue;
        cluster::log_warning(fmt::format("{}:{}: there is no {}; the line is skipped",
                                         settings.work_file.string(), order.line,
                                         order.cert->file.string()));
      }
    }
    bool const has_lines = !settings.bad_lines.empty() || !settings.line_orders.empty();
    if (has_lines && !has_good_line && agenda_->findings.pending.empty())
      throw deck::InputError(settings.work_file.string() + ": no line can be run; mend them");
  }

  [[nodiscard]] double cost_of_findings() const {
    Findings const& findings = agenda_->findings;
    Costs const& costs = agenda_->costs();
    double cost = 0;
    for (mersenne::FactorWindow const& window : findings.coverage.partial_levels())
      cost += costs.of(window);
    for (Coverage::Levels const& levels : findings.coverage.exponents())
      cost += costs.of(
          mersenne::FactorWindow::of_bits(levels.exponent, levels.from_bits, levels.to_bits));
    for (auto const& [exponent, row] : findings.pm1)
      cost += costs.of_squarings(exponent, costs.pm1_squarings(exponent, {row.b1, row.b2}));
    for (auto const& [exponent, row] : findings.tests)
      cost += costs.of_squarings(exponent, static_cast<double>(row.iterations));
    return cost;
  }

  void enqueue(Step const& step) {
    if (step.kind == Step::Kind::factoring) {
      factoring_->push(step);
    } else {
      squaring_->push(step);
    }
  }

  void record_answer(std::string const& kind, Message const& request, Message const& answer) {
    bool const is_window = kind == name_of(Step::Kind::factoring);
    u32 const exponent = is_window ? request.at(0) : request.at("exponent");
    count_steps(agenda_->steps_left(exponent), -1);
    if (is_window) {
      recorder_.log_factors(exponent, factoring_->record(request, answer));
    } else if (!answer.is_null()) {
      recorder_.record(kind, request, answer);
    }
    // It was counted off when it was taken, and again just now.
    if (kind == name_of(Step::Kind::test)) ++squaring_->tests_to_come;
    if (kind == name_of(Step::Kind::proof)) disk_.release(exponent, answer.at("power"));
    agenda_->settle(exponent);
    std::vector<Step> const steps = agenda_->steps_left(exponent);
    count_steps(steps, 1);
    if (factoring_->is_in_a_stage(exponent)) return;
    if (steps.empty()) {
      --unfinished_;
    } else {
      enqueue(steps.front());
    }
  }

  void count_steps(std::vector<Step> const& steps, int sign) {
    for (Step const& step : steps) {
      cost_left_ += sign * step.cost;
      if (step.kind == Step::Kind::test) squaring_->tests_to_come += sign;
    }
  }

  /// Behind a pointer, since even describing the plan chooses depths.
  std::unique_ptr<Agenda> agenda_;
  Setting setting_;
  ProofDisk disk_;
  Recorder recorder_;
  double longest_unit_ = kMaxUnitSeconds;
  bool has_steps_ = false;
  double proof_bytes_ = 0;
  double peak_bytes_ = 0;

  // From `start` on.
  std::optional<FactoringQueue> factoring_;
  std::optional<SquaringQueue> squaring_;
  std::size_t idle_ranks_ = 0;
  double cost_left_ = 0;
  std::size_t unfinished_ = 0;
};

std::unique_ptr<Job> read_job(deck::Value const& root, Setting const& setting) {
  return std::make_unique<Campaign>(root, setting);
}

}  // namespace

Workload workload() {
  return {"mersenne", {"exponents", "trial_factor", "pm1", "test", "known_factors", "at_once"},
          read_job,   make_worker,
          print,      self_tests,
          benchmarks, find_damage,
          tally};
}

}  // namespace cyclotome::workloads::mersenne_job
