// Hands out each exponent's next step, and records what comes of it.
#include <fmt/format.h>

#include <queue>
#include <random>

#include "cluster/log.hpp"
#include "deck/input_error.hpp"
#include "store/digest.hpp"
#include "workloads/mersenne/factoring_queue.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/plan.hpp"
#include "workloads/mersenne/recorder.hpp"
#include "workloads/mersenne/residue_files.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using cluster::Message;
using cluster::Unit;

// Units are long beside the millisecond that a rank may wait for one, and short enough to share
// out. Factoring units are never saved, so the longest is also the most that a stop loses.
constexpr double kMinUnitSeconds = 0.02;
constexpr double kMaxUnitSeconds = 2;
constexpr int kUnitsPerRank = 16;

/// Proofs go first, to free their disk, and certifications, which are wanted soon. Then the
/// longest.
struct GoesLater {
  bool operator()(Step const& a, Step const& b) const {
    return std::tuple(a.kind < Step::Kind::factoring, a.cost, a.exponent) <
           std::tuple(b.kind < Step::Kind::factoring, b.cost, b.exponent);
  }
};

std::string label_of(Step::Kind kind, Task const& task) {
  constexpr char const* kWords[] = {"P-1's gcd", "proof", "Cert", "", "P-1", "PRP"};
  bool const is_lucas = kind == Step::Kind::test && task.method != mersenne::Method::prp;
  return fmt::format("{} of M{}", is_lucas ? "Lucas-Lehmer" : kWords[static_cast<int>(kind)],
                     task.exponent);
}

/// Names all that decides the computation, and nothing that a later start may choose anew.
std::string checkpoint_of(Step::Kind kind, Task const& task) {
  std::string const identity =
      fmt::format("{} {} {} {} {} {} {}", task.known_factors, task.bounds.b1, task.bounds.b2,
                  task.b2_start, name_of(task.method), task.iterations, task.start_sha256);
  return fmt::format("{}-{}-{:.12}", name_of(kind), task.exponent,
                     store::Sha256().add_text(identity).hex());
}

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
    ranks_ = ranks;
    agenda_->adopt(device::describe());
    disk_ = disk_for(ranks);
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
    std::optional<Unit> unit = choose_unit();
    if (unit) ++busy_ranks_;
    return unit;
  }

  void record(Unit const& unit, Message const& result) override {
    --busy_ranks_;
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
    } else if (step.kind == Step::Kind::gcd) {
      gcds_.push(step);
    } else {
      waiting_.push(step);
    }
  }

  Task take(Step const& step) {
    Task task = agenda_->task_of(step);
    if (step.kind != Step::Kind::test) return task;
    task.shift = agenda_->settings.shift.value_or(std::random_device()());
    if (task.proof_power > 0) {
      // Each place for a test that has no share yet may soon want one.
      std::size_t const places = ranks_ * company(step);
      std::size_t const free_places = places - std::min(places - 1, disk_.reservations());
      std::size_t const sharers =
          std::clamp<std::size_t>(tests_left_ - tests_running_, 1, free_places);
      int const wanted = std::exchange(task.proof_power,
                                       disk_.power_for(task.exponent, task.proof_power, sharers));
      disk_.reserve(task.exponent, task.proof_power);
      if (task.proof_power < wanted) {
        cluster::log_warning(fmt::format("M{}: the disk has room for a proof of power {}, not {}",
                                         task.exponent, task.proof_power, wanted));
      }
    }
    ++tests_running_;
    return task;
  }

  [[nodiscard]] std::size_t company(Step const& step) const {
    return agenda_->costs().company(step.exponent);
  }

  std::optional<Unit> choose_unit() {
    bool const can_factor = factoring_ && !factoring_->empty();
    // Factoring can be cut up to fill any gap, so longer steps go before it, once they fill a unit.
    if (!waiting_.empty() && (!can_factor || (waiting_.top().cost > factoring_->unit_seconds() &&
                                              waiting_.size() >= company(waiting_.top())))) {
      // A gcd needs only the host, so it rides along with the next P-1, and goes before all else.
      return gcds_.empty() || waiting_.top().kind == Step::Kind::pm1 ? squaring_unit() : gcd_unit();
    }
    if (!gcds_.empty()) return gcd_unit();
    return can_factor ? std::optional(factoring_->next_unit()) : std::nullopt;
  }

  /// Steps of a kind: a convoy of small exponents, one long step, or several short ones in turn.
  Unit squaring_unit() {
    Step::Kind const kind = waiting_.top().kind;
    bool const is_convoy = company(waiting_.top()) > 1;
    // Each idle rank gets its share.
    std::size_t room = (waiting_.size() - 1) / (ranks_ - busy_ranks_) + 1;
    Unit unit{{}, 0, "iterations", 0};
    while (!waiting_.empty() && waiting_.top().kind == kind) {
      Step const step = waiting_.top();
      room = std::min(room, company(step));
      if (is_convoy ? unit.checkpoints.size() >= room
                    : unit.cost >= kMinUnitSeconds || company(step) > 1)
        break;
      waiting_.pop();
      Task const task = take(step);
      if (unit.task.is_null()) unit.label = label_of(kind, task);
      bool const saves = is_convoy || step.cost >= kMinUnitSeconds;
      unit.checkpoints.push_back(saves ? checkpoint_of(kind, task) : "");
      unit.task[name_of(kind)].push_back(task);
      unit.cost += step.cost;
      unit.amount += step.squarings;
    }
    if (std::size_t const others = unit.checkpoints.size() - 1; others > 0)
      unit.label += fmt::format(" and {} more", others);
    if (!gcds_.empty()) unit.task.update(gcd_unit().task);
    return unit;
  }

  Unit gcd_unit() {
    Step const step = gcds_.front();
    gcds_.pop();
    Task const task = take(step);
    return {{{name_of(step.kind), Message::array({task})}},
            step.cost,
            "gcds",
            1,
            label_of(step.kind, task)};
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
    if (kind == name_of(Step::Kind::test)) --tests_running_;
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
      if (step.kind == Step::Kind::test) tests_left_ += sign;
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

  std::size_t ranks_ = 1;
  std::size_t busy_ranks_ = 0;
  std::optional<FactoringQueue> factoring_;  ///< from `start` on
  std::priority_queue<Step, std::vector<Step>, GoesLater> waiting_;
  std::queue<Step> gcds_;
  double cost_left_ = 0;
  std::size_t unfinished_ = 0;
  i64 tests_left_ = 0;
  i64 tests_running_ = 0;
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
