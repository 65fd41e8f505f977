#include "cyclotome/mersenne/primality.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cyclotome::mersenne {
namespace {

constexpr int kMaxFailuresRunning = 3;

constexpr Register kValue = 0;
constexpr Register kProduct = 1;
constexpr Register kWitness = 2;

u64 whole_test(TestRequest const& request) {
  return request.method == Method::prp && request.exponent > 2 ? request.exponent
                                                               : request.exponent - 2;
}

u64 divided_up(u64 a, u64 b) { return (a + b - 1) / b; }

/// Moves a residue on by one stretch at a time. Each starts from a plain number on the host, so it
/// can be redone on any squarer.
class Stretch {
 public:
  Stretch(Squarer& squarer, mpz_class const& start, SquaringObserver observer)
      : squarer_(squarer), start_(start), observer_(std::move(observer)) {}

  mpz_class lucas_lehmer(u64 iterations) {
    squarer_.load(kValue, start_);
    squarer_.square(kValue, iterations, -2, observer_);
    return squarer_.store(kValue);
  }

  /// With u(k) the start squared k times, and d = u(0) * u(L) * ... * u(mL - L), Gerbicz's identity
  /// is d * u(mL) = u(0) * d^(2^L). Gives nothing if that fails.
  std::optional<mpz_class> prp(u64 iterations) {
    // The check costs L squarings, and each block a product worth about three: this L is cheapest.
    u64 const blocks = divided_up(
        iterations, static_cast<u64>(std::ceil(std::sqrt(3.0 * static_cast<double>(iterations)))));
    u64 const block = divided_up(iterations, blocks);
    squarer_.load(kValue, start_);
    squarer_.load(kProduct, start_);
    for (u64 done = 1; done < blocks; ++done) {
      squarer_.square(kValue, block, 0, observer_);
      if (!squarer_.within_margin()) return std::nullopt;
      squarer_.multiply(kProduct, kValue);
    }
    // The result is loaded back before the last block is run to its end, so the check covers it.
    squarer_.square(kValue, iterations - (blocks - 1) * block, 0, observer_);
    mpz_class const result = squarer_.store(kValue);
    squarer_.load(kValue, result);
    squarer_.square(kValue, blocks * block - iterations, 0, {});

    squarer_.multiply(kValue, kProduct);
    squarer_.square(kProduct, block, 0, {});
    squarer_.load(kWitness, start_);
    squarer_.multiply(kProduct, kWitness);
    mpz_class const expected = squarer_.store(kProduct);
    // Zero satisfies the identity, and is no power of 3.
    if (expected == 0 || squarer_.store(kValue) != expected) return std::nullopt;
    return result;
  }

 private:
  Squarer& squarer_;
  mpz_class const& start_;
  SquaringObserver observer_;
};

mpz_class divided_by_nine(mpz_class residue, u32 exponent) {
  mpz_class const modulus = mersenne_number(exponent);
  while (mpz_divisible_ui_p(residue.get_mpz_t(), 9) == 0) residue += modulus;
  return residue / 9;
}

}  // namespace

std::string_view name_of(Method method) { return method == Method::prp ? "prp" : "lucas_lehmer"; }

std::string_view name_of(Verdict verdict) {
  constexpr std::string_view kNames[] = {"undecided", "composite", "probable_prime", "prime"};
  return kNames[static_cast<int>(verdict)];
}

u64 TestRequest::iterations() const {
  return std::min(whole_test(*this), max_iterations.value_or(exponent));
}

TestResult test_primality(TestRequest const& request, TestContext const& context) {
  bool const is_prp = request.method == Method::prp;
  // Neither test applies to 3.
  if (request.exponent == 2) return {Verdict::prime, 0, is_prp ? 1U : 0U, Transform::direct, 0, 0};

  std::unique_ptr<Squarer> squarer = context.new_squarer(request.exponent, request.transform, 0);
  mpz_class residue = is_prp ? 3 : 4;
  int errors = 0;
  int failures_running = 0;
  u64 const end = request.iterations();
  for (u64 iteration = 0; iteration < end;) {
    u64 const count = std::min(context.stretch, end - iteration);
    u64 reached = iteration;
    Stretch stretch(*squarer, residue, [&](u64 more) { context.on_progress(reached += more); });
    std::optional<mpz_class> next = is_prp ? stretch.prp(count) : stretch.lucas_lehmer(count);
    std::string const since = " after iteration " + std::to_string(iteration);
    if (!squarer->within_margin()) {
      int const length = squarer->length();
      squarer.reset();
      squarer = context.new_squarer(request.exponent, request.transform, length);
      ++errors;
      context.on_roll_back(std::to_string(length) + " words ran out of margin" + since +
                           "; going on with " + std::to_string(squarer->length()));
    } else if (!next) {
      if (++failures_running == kMaxFailuresRunning) {
        throw std::runtime_error("the Gerbicz check of M" + std::to_string(request.exponent) +
                                 " keeps failing" + since + ": the device is unreliable");
      }
      ++errors;
      context.on_roll_back("the Gerbicz check failed" + since + "; rolling back");
    } else {
      residue = std::move(*next);
      iteration += count;
      failures_running = 0;
    }
  }

  Verdict verdict = Verdict::undecided;
  if (end == whole_test(request)) {
    if (is_prp) residue = divided_by_nine(residue, request.exponent);
    verdict = residue != (is_prp ? 1 : 0) ? Verdict::composite
              : is_prp                    ? Verdict::probable_prime
                                          : Verdict::prime;
  }
  return {verdict,           end,   mpz_getlimbn(residue.get_mpz_t(), 0), squarer->transform(),
          squarer->length(), errors};
}

}  // namespace cyclotome::mersenne
