#include "cyclotome/mersenne/primality.hpp"

#include <algorithm>
#include <stdexcept>

#include "cyclotome/mersenne/proof.hpp"
#include "mersenne/chain.hpp"

namespace cyclotome::mersenne {
namespace {

u64 whole_test(TestRequest const& request) {
  return request.method == Method::prp && request.exponent > 2 ? request.exponent
                                                               : request.exponent - 2;
}

mpz_class divided_by_nine(mpz_class residue, u32 exponent) {
  mpz_class const modulus = mersenne_number(exponent);
  while (mpz_divisible_ui_p(residue.get_mpz_t(), 9) == 0) residue += modulus;
  return residue / 9;
}

struct Ending {
  mpz_class residue;
  Verdict verdict;
};

Ending lucas_lehmer(Session& session, TestRequest const& request) {
  Chain chain{4, request.iterations()};
  chain.lucas_shift =
      session.state.integers.emplace("shift", request.shift % request.exponent).first->second;
  if (!request.is_whole()) {
    // One symbol takes as long as thousands of a GPU's squarings.
    chain.skips_jacobi = chain.length < session.context().stretch;
    return {follow(session, chain), Verdict::undecided};
  }
  // The host takes the last step, so that memory which reads as zeros cannot pass for a prime.
  --chain.length;
  mpz_class const last_but_one = follow(session, chain);
  mpz_class const last = folded(last_but_one * last_but_one - 2, request.exponent);
  return {last, last == 0 ? Verdict::prime : Verdict::composite};
}

Ending prp(Session& session, TestRequest const& request, ResidueKeeper const& keep) {
  Chain chain{3, request.iterations()};
  if (!request.is_whole()) return {follow(session, chain), Verdict::undecided};
  if (!session.has("fermat")) {
    if (keep) chain.stops = proof_points(request.exponent, request.proof_power);
    chain.keep = keep;
    session.state.residues["fermat"] =
        as_residue(divided_by_nine(follow(session, chain), request.exponent));
    session.forget("chain.");
  }
  // With M = F * C and C prime, 3^(M - 1) = 3^(F - 1) modulo C.
  mpz_class expected = 1;
  if (mpz_class const power = request.known_divisor - 1; power != 0) {
    session.enter_part(1, 1);
    expected = follow(session, {1, mpz_sizeinbase(power.get_mpz_t(), 2), power});
  }
  mpz_class const& residue = session.residue("fermat");
  bool const passes = folded((residue - expected) * request.known_divisor, request.exponent) == 0;
  return {residue, passes ? Verdict::probable_prime : Verdict::composite};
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

bool TestRequest::is_whole() const { return iterations() == whole_test(*this); }

TestResult test_primality(TestRequest const& request, Context const& context,
                          ResidueKeeper const& keep) {
  bool const is_prp = request.method == Method::prp;
  if (request.known_divisor != 1 &&
      !(is_prp && is_proper_divisor(request.known_divisor, request.exponent))) {
    throw std::invalid_argument("only PRP takes a known divisor, and it must divide 2^p - 1");
  }
  // Neither test applies to 3.
  if (request.exponent == 2) return {{}, Verdict::prime, 0, is_prp ? 1U : 0U, is_prp ? 1 : 0, 0};

  Session session(request.exponent, request.transform, context);
  Ending const ending = session.run(
      [&] { return is_prp ? prp(session, request, keep) : lucas_lehmer(session, request); });
  return {session.account(),
          ending.verdict,
          request.iterations(),
          ending.residue.get_ui(),
          ending.residue & mersenne_number(2048),
          static_cast<u32>(session.integer("shift"))};
}

TestResult judge_prp(u32 exponent, mpz_class const& last, mpz_class const& known_divisor,
                     Transform transform) {
  Context context;
  context.resume.residues["fermat"] = as_residue(divided_by_nine(last, exponent));
  return test_primality({exponent, Method::prp, transform, {}, known_divisor}, context);
}

}  // namespace cyclotome::mersenne
