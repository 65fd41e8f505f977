// With u(k) = 3^(2^k), t(0) = ceil(p / 2) and t(i + 1) = ceil(t(i) / 2), middle i is the product,
// over the subsets T of {0 .. i - 1}, of u(t(i) + sum of t over T) to the product of the challenges
// outside T. No middle depends on the power, so a proof cut short is a proof of a lower power.
#include "cyclotome/mersenne/proof.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "mersenne/chain.hpp"
#include "mersenne/challenges.hpp"

namespace cyclotome::mersenne {
namespace {

/// t(level)
u64 span_of(u32 exponent, int level) { return ((exponent - u64{1}) >> (level + 1)) + 1; }

/// A leaf's bits say which levels are in T, level 0 at the top.
u64 point_of(u32 exponent, int level, u64 leaf) {
  u64 point = span_of(exponent, level);
  for (int j = 0; j < level; ++j) point += (leaf >> (level - 1 - j) & 1) * span_of(exponent, j);
  return point;
}

std::string middle_name(int level) { return "middle." + std::to_string(level); }

Operand operand_of(Register x) { return Operand{x}; }

/// Evaluates one middle as a binary tree whose nodes are left^h * right. Finished left subtrees
/// wait on a stack. A leaf that closes several at once raises them together, which halves the
/// squarings.
class MiddleBuilder {
 public:
  MiddleBuilder(Session& session, std::span<u64 const> challenges, ResidueSource const& source)
      : session_(session),
        squarer_(session.squarer()),
        challenges_(challenges),
        source_(source),
        leaf_(session.integer("tree.leaf")),
        power_(session, "tree.", [this](State& state) { capture(state); }) {}

  /// Adds the middle to the state, unless a residue is lost.
  bool run() {
    for (int slot = 0; slot < std::popcount(leaf_); ++slot) {
      squarer_.load(kTop, session_.residue(slot_name(slot)));
      squarer_.prepare(stacked(slot), kTop);
    }
    u64 const leaves = u64{1} << level();
    for (std::future<Loader> next = read_ahead(leaf_); leaf_ < leaves; ++leaf_) {
      Loader const load = next.get();
      if (!load) return false;
      if (leaf_ + 1 < leaves) next = read_ahead(leaf_ + 1);
      push(load, static_cast<double>(leaf_) / static_cast<double>(leaves));
    }
    session_.commit(
        [&](State& state) { state.residues[middle_name(level())] = squarer_.fetch(kTop); });
    return true;
  }

 private:
  using Loader = std::function<void(Register)>;
  static constexpr Register kTop = JointPower::kFirstFree;

  /// The stack holds operands alone, which saves a third of the device's memory.
  static Operand stacked(int slot) { return operand_of(kTop + slot); }
  static std::string slot_name(int slot) { return "tree.stack." + std::to_string(slot); }
  [[nodiscard]] int level() const { return static_cast<int>(challenges_.size()); }

  std::future<Loader> read_ahead(u64 leaf) {
    return std::async(std::launch::async, [this, leaf] {
      std::optional<mpz_class> const value = source_(point_of(session_.exponent(), level(), leaf));
      return value ? squarer_.stage(*value) : Loader{};
    });
  }

  void push(Loader const& load, double fraction) {
    int const closed = std::countr_one(leaf_);
    int const top = std::popcount(leaf_) - closed;
    std::vector<JointPower::Term> terms(closed);
    for (int i = 0; i < closed; ++i)
      terms[i] = {stacked(top + i), challenges_[level() - closed + i]};
    if (closed > 0) power_.run(terms, fraction);
    load(kTop);
    if (closed > 0) squarer_.multiply(kTop, JointPower::kResult);
    squarer_.prepare(stacked(top), kTop);
  }

  void capture(State& state) {
    std::erase_if(state.residues,
                  [](auto const& entry) { return entry.first.starts_with("tree."); });
    state.integers["tree.leaf"] = leaf_;
    for (int slot = 0; slot < std::popcount(leaf_); ++slot) {
      squarer_.copy(kTop, JointPower::kOne);
      squarer_.multiply(kTop, stacked(slot));
      state.residues[slot_name(slot)] = squarer_.fetch(kTop);
    }
  }

  Session& session_;
  Squarer& squarer_;
  std::span<u64 const> challenges_;
  ResidueSource const& source_;
  u64 leaf_;
  JointPower power_;
};

Proof proof_in(Session const& session) {
  Proof proof{session.exponent(), {}, {}};
  if (session.has("last")) proof.last = session.state.residues.at("last");
  while (session.has(middle_name(proof.power())))
    proof.middles.push_back(session.state.residues.at(middle_name(proof.power())));
  return proof;
}

/// Building takes `share` of the whole computation.
Proof build(Session& session, int power, ResidueSource const& source, double share) {
  if (session.has("built")) return proof_in(session);
  if (!session.has("last")) {
    std::optional<mpz_class> last = source(session.exponent());
    if (!last) return proof_in(session);
    session.state.residues["last"] = as_residue(std::move(*last));
  }
  Challenges hash(session.residue("last"), session.exponent());
  std::vector<u64> challenges;
  for (int level = 0; level < power; ++level) {
    if (!session.has(middle_name(level))) {
      session.enter_part(std::ldexp(share, level - power), std::ldexp(share, level + 1 - power));
      if (!MiddleBuilder(session, challenges, source).run()) break;
      session.forget("tree.");
    }
    challenges.push_back(hash.next(session.residue(middle_name(level))));
  }
  session.forget("tree.");
  session.state.integers["built"] = 1;
  return proof_in(session);
}

/// Each middle M, with its challenge h, halves the claim that A squared S times is B: B becomes
/// M^h * B, or M^h * B^2 if S is odd, and A becomes A^h * M.
void fold(Session& session, Proof const& proof) {
  constexpr Register kA = JointPower::kFirstFree;
  constexpr Register kB = kA + 1;
  constexpr Register kMiddle = kA + 2;
  Squarer& squarer = session.squarer();
  u64 step = session.integer("fold.step");
  Session::Live const live = [&](State& state) {
    state.integers["fold.step"] = step;
    state.residues["fold.a"] = squarer.fetch(kA);
    state.residues["fold.b"] = squarer.fetch(kB);
  };
  squarer.load(kA, session.has("fold.a") ? session.residue("fold.a") : 3);
  squarer.load(kB, session.has("fold.b") ? session.residue("fold.b") : proof.last.get());
  JointPower power(session, "fold.joint.", live);
  Challenges hash(proof.last.get(), proof.exponent);
  for (int level = 0; level < proof.power(); ++level) {
    u64 const challenge = hash.next(proof.middles[level].get());
    if (step >= 2U * level + 2) continue;
    squarer.load(kMiddle, proof.middles[level].get());
    squarer.prepare(operand_of(kMiddle), kMiddle);
    if (step % 2 == 0) {
      power.run({{{operand_of(kMiddle), challenge}}}, 0);
      if (span_of(proof.exponent, level - 1) % 2 == 1) squarer.square(kB);
      squarer.multiply(kB, JointPower::kResult);
      ++step;
    }
    squarer.prepare(operand_of(kA), kA);
    power.run({{{operand_of(kA), challenge}}}, 0);
    squarer.multiply(JointPower::kResult, operand_of(kMiddle));
    squarer.copy(kA, JointPower::kResult);
    ++step;
  }
  session.commit(live);
  session.forget("fold.joint.");
}

bool holds(Session& session, Proof const& proof) {
  mpz_class const modulus = mersenne_number(proof.exponent);
  // Zeros would pass, and so would a residue with a multiple of the modulus added.
  auto const is_sound = [&](Residue const& x) { return x.get() > 0 && x.get() < modulus; };
  if (!is_sound(proof.last) || !std::ranges::all_of(proof.middles, is_sound)) return false;
  if (!session.has("chain.checked")) fold(session, proof);
  Chain const chain{session.residue("fold.a"), span_of(proof.exponent, proof.power() - 1)};
  return chain.start != 0 && follow(session, chain) == session.residue("fold.b");
}

}  // namespace

int possible_proof_power(u32 exponent, int wanted) {
  int power = 0;
  // Rounding up adds at most 1 for each later level, so a span above that keeps all sums apart.
  while (power < std::min(wanted, kMaxProofPower) && exponent > 2 &&
         exponent >> (power + 1) > static_cast<u32>(power))
    ++power;
  return power;
}

int default_proof_power(u32 exponent) {
  auto const power = 10 + static_cast<int>(std::floor(std::log2(exponent / 60e6) / 2));
  return possible_proof_power(exponent, std::clamp(power, 1, 13));
}

std::vector<u64> proof_points(u32 exponent, int power) {
  if (power != possible_proof_power(exponent, power))
    throw std::invalid_argument("the exponent is too small for a proof of this power");
  std::vector<u64> points;
  for (int level = 0; level < power; ++level) {
    for (u64 leaf = 0; leaf < u64{1} << level; ++leaf)
      points.push_back(point_of(exponent, level, leaf));
  }
  if (power > 0) points.push_back(exponent);
  std::ranges::sort(points);
  return points;
}

// Each leaf but a tree's last is raised once, in 32 products, and shares 64 squarings with another.
double proof_building_cost(int power) { return 67 * (std::ldexp(1, power) - power - 1); }

double proof_verifying_cost(u32 exponent, int power) {
  return 200 * power + std::ldexp(exponent, -power);
}

Proof build_proof(u32 exponent, int power, Transform transform, ResidueSource const& source,
                  Context const& context) {
  Session session(exponent, transform, context);
  return session.run([&] { return build(session, power, source, 1); });
}

Proof prove(u32 exponent, int power, Transform transform, ResidueSource const& source,
            Context const& context) {
  double const building = proof_building_cost(power);
  double const share = building / (building + proof_verifying_cost(exponent, power));
  Session session(exponent, transform, context);
  return session.run([&] {
    Proof proof = build(session, power, source, share);
    session.enter_part(share, 1);
    while (proof.power() > 0 && !holds(session, proof)) {
      context.on_warning("the proof of power " + std::to_string(proof.power()) +
                         " does not hold; trying a lower power");
      proof.middles.pop_back();
      session.state.residues.erase(middle_name(proof.power()));
      session.forget("fold.");
      session.forget("chain.");
    }
    return proof;
  });
}

bool verify(Proof const& proof, Transform transform, Context const& context) {
  Session session(proof.exponent, transform, context);
  return session.run([&] { return holds(session, proof); });
}

Certificate certify(u32 exponent, mpz_class const& start, u64 squarings, Transform transform,
                    Context const& context) {
  if (start <= 0 || start >= mersenne_number(exponent))
    throw std::invalid_argument("a certification must start from a residue other than 0");
  Session session(exponent, transform, context);
  Chain const chain{start, squarings};
  mpz_class const last = session.run([&] { return follow(session, chain); });
  std::string hash;
  for (unsigned char const byte : sha3({}, last, exponent))
    hash.insert(hash.begin(), {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]});
  return {session.account(), hash};
}

}  // namespace cyclotome::mersenne
