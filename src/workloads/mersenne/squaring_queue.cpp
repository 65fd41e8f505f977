#include "workloads/mersenne/squaring_queue.hpp"

#include <fmt/format.h>

#include <random>

#include "cluster/log.hpp"
#include "store/digest.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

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

}  // namespace

bool SquaringQueue::GoesLater::operator()(Step const& a, Step const& b) const {
  return std::tuple(a.kind < Step::Kind::factoring, a.cost, a.exponent) <
         std::tuple(b.kind < Step::Kind::factoring, b.cost, b.exponent);
}

void SquaringQueue::push(Step const& step) {
  if (step.kind == Step::Kind::gcd) {
    gcds_.push(step);
  } else {
    waiting_.push(step);
  }
}

std::size_t SquaringQueue::company(Step const& step) const {
  return agenda_.costs().company(step.exponent);
}

bool SquaringQueue::outweighs(double seconds) const {
  return !gcds_.empty() || (!waiting_.empty() && waiting_.top().cost > seconds &&
                            waiting_.size() >= company(waiting_.top()));
}

Task SquaringQueue::take(Step const& step) {
  Task task = agenda_.task_of(step);
  if (step.kind != Step::Kind::test) return task;
  task.shift = agenda_.settings.shift.value_or(std::random_device()());
  if (task.proof_power > 0) {
    // Each place for a test that has no share yet may soon want one.
    std::size_t const places = ranks_ * company(step);
    std::size_t const free_places = places - std::min(places - 1, disk_.reservations());
    std::size_t const sharers = std::clamp<std::size_t>(tests_to_come, 1, free_places);
    int const wanted =
        std::exchange(task.proof_power, disk_.power_for(task.exponent, task.proof_power, sharers));
    disk_.reserve(task.exponent, task.proof_power);
    if (task.proof_power < wanted) {
      cluster::log_warning(fmt::format("M{}: the disk has room for a proof of power {}, not {}",
                                       task.exponent, task.proof_power, wanted));
    }
  }
  --tests_to_come;
  return task;
}

// Steps of a kind: a convoy of small exponents, one long step, or several short ones in turn.
cluster::Unit SquaringQueue::next_unit(std::size_t idle_ranks) {
  // A gcd needs only the host, so it rides along with the next P-1, and goes before anything else.
  if (!gcds_.empty() && (waiting_.empty() || waiting_.top().kind != Step::Kind::pm1))
    return gcd_unit();
  Step::Kind const kind = waiting_.top().kind;
  bool const is_convoy = company(waiting_.top()) > 1;
  // Each idle rank gets its share.
  std::size_t room = (waiting_.size() - 1) / idle_ranks + 1;
  cluster::Unit unit{{}, 0, "iterations", 0};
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

cluster::Unit SquaringQueue::gcd_unit() {
  Step const step = gcds_.front();
  gcds_.pop();
  Task const task = take(step);
  return {{{name_of(step.kind), cluster::Message::array({task})}},
          step.cost,
          "gcds",
          1,
          label_of(step.kind, task)};
}

}  // namespace cyclotome::workloads::mersenne_job
