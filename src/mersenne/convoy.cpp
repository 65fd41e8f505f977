// A member's products only lengthen its squarer's backlog, so it runs thousands ahead. When it
// needs the device itself it waits, and the driver works off the backlogs of all who are waiting.
#include "cyclotome/mersenne/convoy.hpp"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "mersenne/transform_squarers.hpp"

namespace cyclotome::mersenne {
namespace {

/// A member whose backlog ends early idles for the rest of so many steps.
constexpr std::size_t kMarchSteps = 64;
constexpr std::size_t kMaxBacklog = 4096;
/// For members that are about to come back with more.
constexpr std::chrono::milliseconds kPatience(1);

class Driver {
 public:
  /// Has the driver's thread run `action`, after all of the squarer's backlog if one is given.
  template <class Action>
  auto call(Marcher* squarer, Action const& action) {
    auto const task = std::make_shared<std::packaged_task<decltype(action())()>>([&] {
      if (failure_ && squarer != nullptr) std::rethrow_exception(failure_);
      return action();
    });
    auto outcome = task->get_future();
    update([&] { arrivals_.push_back({squarer, [task] { (*task)(); }}); });
    return outcome.get();
  }

  void count_members(int more) {
    update([&] { members_ += more; });
  }

  /// Until no member is left.
  void drive() {
    for (auto deadline = std::chrono::steady_clock::now();;) {
      std::unique_lock lock(mutex_);
      auto const has_news = [&] { return !arrivals_.empty() || std::ssize(held_) == members_; };
      if (held_.empty()) changed_.wait(lock, has_news);
      changed_.wait_until(lock, deadline, has_news);
      if (members_ == 0) return;
      bool const expects_more = !arrivals_.empty() && std::chrono::steady_clock::now() < deadline;
      std::ranges::move(std::exchange(arrivals_, {}), std::back_inserter(held_));
      lock.unlock();
      serve();
      if (expects_more) continue;
      march();
      serve();
      deadline = std::chrono::steady_clock::now() + kPatience;
    }
  }

 private:
  struct Request {
    Marcher* squarer;
    std::function<void()> task;
  };

  template <class Change>
  void update(Change const& change) {
    std::scoped_lock const lock(mutex_);
    change();
    changed_.notify_one();
  }

  void serve() {
    for (Request& request : std::exchange(held_, {})) {
      if (failure_ || request.squarer == nullptr || request.squarer->backlog() == 0) {
        request.task();
      } else {
        held_.push_back(std::move(request));
      }
    }
  }

  void march() try {
    std::map<std::pair<Transform, int>, std::vector<Marcher*>> by_shape;
    for (Request const& request : held_)
      by_shape[{request.squarer->transform(), request.squarer->length()}].push_back(
          request.squarer);
    for (auto const& [shape, alike] : by_shape) alike.front()->march(alike, kMarchSteps);
  } catch (...) {
    failure_ = std::current_exception();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Request> arrivals_;
  int members_ = 0;

  // The driver's thread's alone.
  std::vector<Request> held_;
  std::exception_ptr failure_;
};

/// Keeps a member's thread away from the device.
class MemberSquarer final : public Squarer {
 public:
  MemberSquarer(Driver& driver, u32 exponent, Shape const& shape) : driver_(driver) {
    driver_.call(nullptr, [&] {
      real_ = make_marcher({}, exponent, shape);
      real_->defer();
    });
  }
  ~MemberSquarer() override {
    driver_.call(nullptr, [&] { real_.reset(); });
  }

  [[nodiscard]] Transform transform() const override { return real_->transform(); }
  [[nodiscard]] int length() const override { return real_->length(); }
  [[nodiscard]] u64 stride() const override { return real_->stride(); }
  void settle() override { real_->settle(); }

  std::function<void(Register)> stage(mpz_class const& value) override {
    return [this, load = real_->stage(value)](Register target) {
      once_settled([&] { load(target); });
    };
  }
  Residue fetch(Register source) override {
    Residue residue;
    once_settled([&] { residue = real_->fetch(source); });
    return residue;
  }
  void copy(Register target, Register source) override {
    once_settled([&] { real_->copy(target, source); });
  }
  double margin_so_far() override {
    return driver_.call(real_.get(), [&] { return real_->margin_so_far(); });
  }

  void square(Register x, Coda const& coda) override {
    real_->square(x, coda);
    limit_backlog();
  }
  void multiply(Register x, Operand y, std::optional<Operand> z) override {
    real_->multiply(x, y, z);
    limit_backlog();
  }
  void prepare(Operand target, Register source) override {
    // A new operand needs memory.
    if (operands_.contains(target)) return real_->prepare(target, source);
    driver_.call(nullptr, [&] { real_->prepare(target, source); });
    operands_.insert(target);
  }

 private:
  void once_settled(std::function<void()> const& action) {
    real_->settle();
    driver_.call(real_.get(), action);
  }
  void limit_backlog() {
    if (real_->backlog() >= kMaxBacklog) driver_.call(real_.get(), [] {});
  }

  Driver& driver_;
  std::unique_ptr<Marcher> real_;
  std::set<Operand> operands_;
};

}  // namespace

void run_in_convoy(std::size_t count,
                   std::function<void(std::size_t, SquarerMaker const&)> const& compute) {
  Driver driver;
  SquarerMaker const new_squarer = [&](u32 exponent, Transform transform,
                                       int longer_than) -> std::unique_ptr<Squarer> {
    if (exponent > kMaxConvoyExponent)
      throw std::invalid_argument("a convoy takes exponents up to 20 million");
    std::optional<Shape> const shape = shape_or_direct(exponent, transform, longer_than);
    if (!shape) return make_direct_squarer(exponent);
    return std::make_unique<MemberSquarer>(driver, exponent, *shape);
  };
  std::once_flag has_failed;
  std::exception_ptr failure;
  auto const guarded = [&](auto const& action) {
    try {
      action();
      return true;
    } catch (...) {
      std::call_once(has_failed, [&] { failure = std::current_exception(); });
      return false;
    }
  };
  std::vector<std::jthread> members;
  for (std::size_t i = 0; i < count; ++i) {
    auto const member = [&, i] {
      guarded([&] { compute(i, new_squarer); });
      driver.count_members(-1);
    };
    // Those that have started must be driven, even if the system has no more threads.
    if (!guarded([&] { members.emplace_back(member); })) break;
    driver.count_members(1);
  }
  driver.drive();
  members.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cyclotome::mersenne
