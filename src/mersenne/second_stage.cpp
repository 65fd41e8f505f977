// Baby and giant steps are kept as operands, so a term costs one squaring. They are rebuilt on
// resuming: the state holds only the product, the choice of steps and the place reached.
#include "mersenne/second_stage.hpp"

#include "mersenne/pairing.hpp"

namespace cyclotome::mersenne {
namespace {

struct Needless {};

class SecondStage {
 public:
  SecondStage(Session& session, Pm1Request const& request, std::function<bool()> const& is_needless)
      : session_(session),
        squarer_(session.squarer()),
        bounds_(request.bounds),
        is_needless_(is_needless),
        steps_(steps_for(request)) {}

  void run(mpz_class const& x) {
    PrimePairs pairs(steps_, session_.integer("second.from"), bounds_.b2);
    // The same pairs as before, so that stopping changes no find.
    for (u64 const giant = session_.integer("second.giant"); pairs.giant() < giant;) {
      pairs.next();
      if (pairs.giant() % 4096 == 0) session_.pause(0);
    }
    covered_ = pairs.covered();
    squarer_.load(kBase, x);
    take_baby_steps();
    start_squares(pairs.giant() * steps_.giant, steps_.giant);
    squarer_.prepare(kGiant, kStep);
    squarer_.load(kProduct,
                  session_.has("second.product") ? session_.residue("second.product") : 1);
    for (term_ = session_.integer("second.term"); pairs.covered() < bounds_.b2; term_ = 0) {
      giant_ = pairs.giant();
      covered_ = pairs.covered();
      for (std::vector<u64> const terms = pairs.next(); term_ < terms.size();) {
        squarer_.multiply(kProduct, kGiant, baby(terms[term_++]));
        tick(1, live_);
      }
      squarer_.copy(kStep, kRatio);
      squarer_.multiply(kStep, kGiant);
      squarer_.prepare(kGiant, kStep);
      squarer_.multiply(kRatio, kRatioOfRatios);
      tick(3, live_);
    }
    session_.commit([&](State& state) {
      state.residues["second.product"] = squarer_.fetch(kProduct);
      state.integers["second.done"] = 1;
    });
  }

 private:
  // A power of x by n^2 goes to that by (n + d)^2 through a ratio, whose own ratio is constant.
  static constexpr Register kProduct = 0;
  static constexpr Register kBase = 1;
  static constexpr Register kStep = 2;
  static constexpr Register kRatio = 3;
  static constexpr Operand kGiant{1};
  static constexpr Operand kRatioOfRatios{2};

  static Operand baby(u64 j) { return Operand{Steps::kOtherOperands + j}; }

  /// The state's steps if they fit this device, or else new ones for the primes that are left.
  Steps steps_for(Pm1Request const& request) {
    double const operands =
        request.table_bytes / operand_bytes(request.exponent, request.transform);
    Steps steps{session_.integer("second.step"), session_.integer("second.reach")};
    if (steps.giant != 0 && static_cast<double>(steps.babies().size()) <=
                                std::max(1.0, operands - Steps::kOtherOperands))
      return steps;
    u64 const from = std::max({bounds_.b1, request.b2_start, session_.integer("second.covered")});
    steps = choose_steps(bounds_, from, operands).steps;
    std::map<std::string, u64>& integers = session_.state.integers;
    integers["second.step"] = steps.giant;
    integers["second.reach"] = steps.reach;
    integers["second.from"] = from;
    integers["second.giant"] = integers["second.term"] = 0;
    return steps;
  }

  void tick(u64 products, Session::Live const& live = {}) {
    if (!session_.pause_due(products)) return;
    if (is_needless_()) throw Needless{};
    session_.pause(
        static_cast<double>(covered_ - bounds_.b1) / static_cast<double>(bounds_.b2 - bounds_.b1),
        live);
  }

  void raise(Register target, mpz_class const& power) {
    if (power == 0) return squarer_.load(target, 1);
    squarer_.prepare(Operand{0}, kBase);
    squarer_.copy(target, kBase);
    for (std::size_t bit = mpz_sizeinbase(power.get_mpz_t(), 2) - 1; bit-- > 0; tick(1)) {
      squarer_.square(target);
      if (mpz_tstbit(power.get_mpz_t(), bit) != 0) squarer_.multiply(target, Operand{0});
    }
  }

  /// Leaves x^(n^2) in kStep, with the ratios that take n on by `stride`.
  void start_squares(mpz_class const& n, mpz_class const& stride) {
    raise(kRatio, 2 * stride * stride);
    squarer_.prepare(kRatioOfRatios, kRatio);
    raise(kRatio, (2 * n + stride) * stride);
    raise(kStep, n * n);
  }

  void take_baby_steps() {
    start_squares(1, 2);
    for (u64 j = 1; u64 const wanted : steps_.babies()) {
      for (; j < wanted; j += 2, tick(3)) {
        squarer_.multiply(kStep, kRatio);
        squarer_.multiply(kRatio, kRatioOfRatios);
      }
      squarer_.prepare(baby(j), kStep);
    }
  }

  Session& session_;
  Squarer& squarer_;
  Bounds bounds_;
  std::function<bool()> const& is_needless_;
  Steps steps_;
  u64 giant_ = 0;
  u64 term_ = 0;
  u64 covered_ = 0;
  Session::Live live_ = [this](State& state) {
    state.residues["second.product"] = squarer_.fetch(kProduct);
    state.integers["second.giant"] = giant_;
    state.integers["second.term"] = term_;
    state.integers["second.covered"] = covered_;
  };
};

}  // namespace

void run_second_stage(Session& session, Pm1Request const& request, Residue const& x,
                      std::function<bool()> const& is_needless) {
  if (session.has("second.done")) return;
  try {
    SecondStage(session, request, is_needless).run(x.get());
  } catch (Needless const&) {
    session.forget("second.");
  }
}

}  // namespace cyclotome::mersenne
