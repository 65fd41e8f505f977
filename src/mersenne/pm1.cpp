#include "cyclotome/mersenne/pm1.hpp"

#include <algorithm>
#include <stdexcept>

#include "cyclotome/field/wide_integers.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "mersenne/chain.hpp"
#include "mersenne/pairing.hpp"
#include "mersenne/second_stage.hpp"

namespace cyclotome::mersenne {
namespace {

/// No bounds find so much of a number. A residue that was wiped does.
constexpr std::size_t kMaxGcdBits = 20'000;
constexpr int kMaxAttempts = 3;

[[noreturn]] void fail_for_lost_residue(u32 exponent) {
  throw std::runtime_error("P-1 of M" + std::to_string(exponent) +
                           " lost its residue: the device is unreliable");
}

/// 2p times the largest power up to B1 of each prime.
mpz_class first_stage_power(u32 exponent, u64 b1) {
  mpz_class power = 2 * u64{exponent};
  mpz_class root = b1;
  for (unsigned k = 2; root > 1; ++k) {
    mpz_class primorial;
    mpz_primorial_ui(primorial.get_mpz_t(), root.get_ui());
    power *= primorial;
    mpz_root(root.get_mpz_t(), mpz_class(b1).get_mpz_t(), k);
  }
  return power;
}

/// Goes through the stages again modulo a composite find, a prime at a time, until some of its
/// factors show and others do not. Gives 1 if they cannot be told apart so.
mpz_class separate(mpz_class const& composite, u32 exponent, Bounds const& bounds) {
  auto const raised = [&](mpz_class const& base, u64 power) {
    return field::power_modulo(base, power, composite);
  };
  // A prime at which all factors show at once goes into the base, and the others decide.
  for (mpz_class base = raised(3, 2 * u64{exponent});;) {
    mpz_class divisor = gcd(base - 1, composite);
    if (divisor != 1) return divisor == composite ? 1 : divisor;
    mpz_class x = base;
    primesieve::iterator sieve;
    u64 prime = 0;
    while (divisor == 1) {
      prime = sieve.next_prime();
      if (prime > std::max(bounds.b1, bounds.b2)) return 1;
      if (prime > bounds.b1) divisor = gcd(raised(x, prime) - 1, composite);
      for (u64 power = prime; power <= bounds.b1 && divisor == 1; power *= prime) {
        x = raised(x, prime);
        divisor = gcd(x - 1, composite);
      }
    }
    if (divisor != composite) return divisor;
    base = raised(base, prime);
  }
}

/// The primes that `value` shares with 2^p - 1, less the known ones.
std::vector<mpz_class> factors_in(mpz_class const& value, Pm1Request const& request) {
  mpz_class const modulus = mersenne_number(request.exponent);
  mpz_class const common = gcd(value, modulus / request.known_divisor);
  if (mpz_sizeinbase(common.get_mpz_t(), 2) > kMaxGcdBits) fail_for_lost_residue(request.exponent);
  std::vector<mpz_class> primes = prime_factors(request.exponent, common, [&](mpz_class const& n) {
    return separate(n, request.exponent, request.bounds);
  });
  std::erase(primes, modulus);
  return primes;
}

Pm1Residue run_stages(Session& session, Pm1Request const& request) {
  Bounds const& bounds = request.bounds;
  double const operands = request.table_bytes / operand_bytes(request.exponent, request.transform);
  double const share = pm1_cost({bounds.b1, 0}, 0) / pm1_cost(bounds, operands);
  if (!session.has("first")) {
    session.enter_part(0, share);
    auto const power =
        in_background([p = request.exponent, b1 = bounds.b1] { return first_stage_power(p, b1); });
    session.await(power, 0);
    session.state.residues["first"] =
        as_residue(follow(session, {1, mpz_sizeinbase(power.get().get_mpz_t(), 2), power.get()}));
    session.forget("chain.");
  }

  Residue const x = session.state.residues.at("first");
  Residue const less_one = as_residue(folded(x.get() - 1, request.exponent));
  if (bounds.b2 <= std::max(bounds.b1, request.b2_start)) return {session.account(), less_one, 1};

  auto const finds =
      start_pm1_gcd(request, session.has("first_found_nothing") ? as_residue(1) : less_one);
  auto const has_found = [&] {
    if (!is_ready(finds)) return false;
    if (finds.get().empty()) session.state.integers["first_found_nothing"] = 1;
    return !finds.get().empty();
  };
  session.enter_part(share, 1);
  for (int attempt = 1;; ++attempt) {
    run_second_stage(session, request, x, has_found);
    session.await(finds, 1);
    if (has_found() || request.exponent <= kMaxGcdBits || session.residue("second.product") != 0)
      break;
    session.forget("second.");
    if (attempt == kMaxAttempts) fail_for_lost_residue(request.exponent);
    session.context().on_warning("P-1's second stage lost its product; starting it again");
  }
  if (!has_found()) return {session.account(), session.state.residues.at("second.product"), 2};
  return {session.account(), as_residue(product_of(finds.get())), 1};
}

}  // namespace

Pm1Residue pm1_stages(Pm1Request const& request, Context const& context) {
  if (request.bounds.b1 < kMinB1 || request.bounds.b1 > kMaxB1 || request.bounds.b2 > kMaxB2)
    throw std::invalid_argument("P-1's bounds are out of range");
  if (!is_proper_divisor(request.known_divisor, request.exponent))
    throw std::invalid_argument("a known divisor must divide 2^p - 1");
  // The base is 0 modulo 3.
  if (request.exponent == 2)
    return {{}, as_residue(1), request.bounds.b2 > request.bounds.b1 ? 2 : 1};
  Session session(request.exponent, request.transform, context);
  return session.run([&] { return run_stages(session, request); });
}

std::shared_future<std::vector<mpz_class>> start_pm1_gcd(Pm1Request const& request,
                                                         Residue const& value) {
  return in_background([request, value] { return factors_in(value.get(), request); });
}

Pm1Result pm1(Pm1Request const& request, Context const& context) {
  Pm1Residue const residue = pm1_stages(request, context);
  return {residue, start_pm1_gcd(request, residue.value).get(), residue.stage};
}

}  // namespace cyclotome::mersenne
