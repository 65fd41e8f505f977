// A chain goes in *stretches*. Each ends with a *claim*, which the host judges against the last
// checked residue while the device runs the next stretch. The copies are thus checked too.
//
// Gerbicz and Li's check: cut a stretch into m blocks of L squarings, with x(i) between them and
// w(i) the triplings of each. With d = x(0) * ... * x(m - 1),
//     d * x(m) = x(0) * d^(2^L) * 3^(w(0) + ... + w(m - 1)).
// Jacobi's check: after any step of Lucas-Lehmer, x - 2 is 12 times a square.
#include "mersenne/chain.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "cyclotome/field/wide_integers.hpp"

namespace cyclotome::mersenne {
namespace {

constexpr int kMaxFailuresRunning = 3;

constexpr Register kValue = 0;
constexpr Register kProduct = 1;  ///< d
constexpr Register kPower = 2;    ///< on its way to d^(2^L) * 3^(sum of w)

struct CheckFailed {};

/// A check costs L squarings, and each block a product worth two, so L = sqrt(2n) is cheapest.
/// Of those near it, this leaves the fewest iterations over for a stretch of their own.
u64 block_for(u64 iterations) {
  double const ideal = std::sqrt(2.0 * static_cast<double>(iterations));
  auto const demerit = [&](u64 block) {
    return std::pair(iterations % block, std::abs(static_cast<double>(block) - ideal));
  };
  u64 best = std::max<u64>(1, static_cast<u64>(ideal / 2));
  for (u64 block = best; block <= std::min(iterations / 2, static_cast<u64>(2 * ideal)); ++block) {
    if (demerit(block) < demerit(best)) best = block;
  }
  return best;
}

bool gerbicz_holds(u32 exponent, mpz_class const& start, mpz_class const& end,
                   mpz_class const& product, mpz_class const& power) {
  // Zero satisfies the identity.
  return end != 0 && product != 0 &&
         folded(product * end, exponent) == folded(start * power, exponent);
}

bool jacobi_holds(u32 exponent, mpz_class const& value) {
  mpz_class const modulus = mersenne_number(exponent);
  // A wiped residue goes 0, -2, 2, 2, ..., and the symbol misses that.
  if (sgn(value) == 0 || value == 2 || value == modulus - 2) return false;
  // The symbol is 0 if a factor of the modulus has divided an earlier term.
  return mpz_jacobi(mpz_class(value - 2).get_mpz_t(), modulus.get_mpz_t()) != 1;
}

mpz_class rotated_back(mpz_class const& value, u32 shift, u32 exponent) {
  return shift == 0 ? value : folded(value << (exponent - shift), exponent);
}

class Follower {
 public:
  Follower(Session& session, Chain const& chain)
      : session_(session), squarer_(session.squarer()), chain_(chain) {}

  mpz_class run() {
    u32 const exponent = session_.exponent();
    if (!session_.has("chain.checked")) {
      session_.state.residues["chain.checked"] =
          as_residue(folded(chain_.start << shift_at(0), exponent));
    }
    for (;;) {
      try {
        advance();
        return rotated_back(session_.residue("chain.checked"), shift_at(chain_.length), exponent);
      } catch (CheckFailed const&) {
        roll_back();
      }
    }
  }

 private:
  [[nodiscard]] bool is_lucas() const { return chain_.lucas_shift.has_value(); }

  /// Each squaring doubles the shift.
  [[nodiscard]] u32 shift_at(u64 iteration) const {
    mpz_class const power = field::power_modulo(2, iteration, session_.exponent());
    return power.get_ui() * chain_.lucas_shift.value_or(0) % session_.exponent();
  }

  void advance() {
    bool const has_claim = session_.has("chain.claim.value");
    if (has_claim) start_check();
    from_ = session_.integer(has_claim ? "chain.claim.iteration" : "chain.checked_iteration");
    position_ = session_.integer("chain.live.position");
    size_ = session_.integer("chain.live.size");
    block_ = session_.integer("chain.live.block");
    if (position_ > 0) {
      each_live_register(
          [&](Register x, char const* name) { squarer_.load(x, session_.residue(name)); });
    } else if (from_ < chain_.length) {
      squarer_.load(kValue, session_.residue(has_claim ? "chain.claim.value" : "chain.checked"));
    }
    for (; from_ < chain_.length; from_ += size_, position_ = 0) {
      if (position_ == 0) begin_stretch();
      square_value();
      if (!is_lucas()) square_product();
      finish_check(live_);
      claim();
    }
    finish_check({});
  }

  void begin_stretch() {
    size_ = std::min(session_.context().stretch, chain_.length - from_);
    block_ = is_lucas() ? size_ : block_for(size_);
    size_ -= size_ % block_;
    if (!is_lucas()) squarer_.copy(kProduct, kValue);
  }

  static Coda tripling_if(mpz_class const& bits, u64 bit) {
    return {mpz_tstbit(bits.get_mpz_t(), bit) != 0 ? 3 : 1};
  }

  void square_value() {
    u64 const exponent = session_.exponent();
    auto stop = std::ranges::upper_bound(chain_.stops, from_ + position_);
    for (u64 shift = shift_at(from_ + position_); position_ < size_;) {
      u64 const iteration = from_ + ++position_;
      if (is_lucas()) {
        shift = 2 * shift % exponent;
        squarer_.square(kValue, {1, -1, static_cast<u32>((shift + 1) % exponent)});
      } else {
        squarer_.square(kValue, tripling_if(chain_.triplings, chain_.length - iteration));
        if (position_ % block_ == 0 && position_ < size_) squarer_.multiply(kProduct, kValue);
      }
      if (stop != chain_.stops.end() && *stop == iteration)
        chain_.keep(*stop++, squarer_.fetch(kValue));
      tick();
    }
  }

  void square_product() {
    mpz_class sum = 0;
    mpz_class bits = chain_.triplings >> (chain_.length - from_ - size_);
    mpz_fdiv_r_2exp(bits.get_mpz_t(), bits.get_mpz_t(), size_);
    for (mpz_class const mask = mersenne_number(block_); bits != 0; bits >>= block_)
      sum += bits & mask;
    if (position_ == size_) {
      // The sum is a few bits longer than a block, and those go in before the squarings.
      if (mpz_class const excess = sum >> block_; excess == 0) {
        squarer_.copy(kPower, kProduct);
      } else {
        mpz_class power;
        mpz_ui_pow_ui(power.get_mpz_t(), 3, excess.get_ui());
        squarer_.load(kPower, folded(power, session_.exponent()));
        squarer_.multiply(kPower, kProduct);
      }
    }
    while (position_ < size_ + block_) {
      squarer_.square(kPower, tripling_if(sum, size_ + block_ - ++position_));
      tick();
    }
  }

  template <class F>
  void each_live_register(F const& f) const {
    f(kValue, "chain.live.value");
    if (!is_lucas()) f(kProduct, "chain.live.product");
    if (position_ > size_) f(kPower, "chain.live.power");
  }

  void capture(State& state) {
    state.integers["chain.live.position"] = position_;
    state.integers["chain.live.size"] = size_;
    state.integers["chain.live.block"] = block_;
    each_live_register(
        [&](Register x, char const* name) { state.residues[name] = squarer_.fetch(x); });
  }

  [[nodiscard]] double fraction() const {
    return static_cast<double>(from_ + std::min(position_, size_)) /
           static_cast<double>(chain_.length);
  }

  void tick() {
    if (!session_.pause_due()) return;
    if (verdict_.valid() && is_ready(verdict_)) finish_check(live_);
    session_.pause(fraction(), live_);
  }

  void claim() {
    session_.commit([&](State& state) {
      state.integers["chain.claim.iteration"] = from_ + size_;
      state.residues["chain.claim.value"] = squarer_.fetch(kValue);
      if (is_lucas()) return;
      state.residues["chain.claim.product"] = squarer_.fetch(kProduct);
      state.residues["chain.claim.power"] = squarer_.fetch(kPower);
    });
    session_.forget("chain.live.");
    start_check();
  }

  void start_check() {
    u32 const shift = shift_at(session_.integer("chain.claim.iteration"));
    verdict_ = in_background([exponent = session_.exponent(), residues = session_.state.residues,
                              shift, is_lucas = is_lucas(), skips = chain_.skips_jacobi] {
      auto const at = [&](char const* name) -> mpz_class const& { return residues.at(name).get(); };
      if (is_lucas)
        return skips ||
               jacobi_holds(exponent, rotated_back(at("chain.claim.value"), shift, exponent));
      return gerbicz_holds(exponent, at("chain.checked"), at("chain.claim.value"),
                           at("chain.claim.product"), at("chain.claim.power"));
    });
  }

  void finish_check(Session::Live const& live) {
    if (!verdict_.valid()) return;
    session_.await(verdict_, fraction(), live);
    if (!std::exchange(verdict_, {}).get()) throw CheckFailed{};
    State& state = session_.state;
    state.integers["chain.checked_iteration"] = state.integers.at("chain.claim.iteration");
    state.residues["chain.checked"] = state.residues.at("chain.claim.value");
    session_.forget("chain.claim.");
    failures_running_ = 0;
  }

  void roll_back() {
    session_.forget("chain.claim.");
    session_.forget("chain.live.");
    ++session_.state.integers[is_lucas() ? "errors.jacobi" : "errors.gerbicz"];
    std::string const check = is_lucas() ? "the Jacobi check" : "the Gerbicz check";
    std::string const since =
        " after iteration " + std::to_string(session_.integer("chain.checked_iteration"));
    if (++failures_running_ == kMaxFailuresRunning) {
      throw std::runtime_error(check + " of M" + std::to_string(session_.exponent()) +
                               " keeps failing" + since + ": the device is unreliable");
    }
    session_.context().on_warning(check + " failed" + since + "; rolling back");
  }

  Session& session_;
  Squarer& squarer_;
  Chain const& chain_;
  Session::Live live_ = [this](State& state) { capture(state); };
  std::shared_future<bool> verdict_;  ///< on the state's claim, if it has one
  int failures_running_ = 0;

  u64 from_ = 0;  ///< where this stretch starts
  u64 size_ = 0;
  u64 block_ = 0;
  u64 position_ = 0;  ///< squarings of the value, and then of the product
};

}  // namespace

mpz_class follow(Session& session, Chain const& chain) { return Follower(session, chain).run(); }

}  // namespace cyclotome::mersenne
