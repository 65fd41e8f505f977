#include "cyclotome/mersenne/proof.hpp"

#include <algorithm>
#include <cmath>

#include "cyclotome/mersenne/primality.hpp"
#include "gimps/proof_file.hpp"
#include "mersenne/mishaps.hpp"
#include "store/folder.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

/// The residues that a whole test keeps.
struct Kept {
  Kept(u32 exponent, int power, Context const& context = {}) {
    TestRequest request{exponent, Method::prp, Transform::direct, {}};
    request.proof_power = power;
    result = test_primality(request, context, [&](u64 iteration, Residue const& residue) {
      residues[iteration] = residue.get();
    });
  }

  std::optional<mpz_class> operator()(u64 iteration) const {
    return residues.contains(iteration) ? std::optional(residues.at(iteration)) : std::nullopt;
  }

  std::map<u64, mpz_class> residues;
  TestResult result;
};

std::vector<mpz_class> values_of(Proof const& proof) {
  std::vector<mpz_class> values{proof.last.get()};
  for (Residue const& middle : proof.middles) values.push_back(middle.get());
  return values;
}

}  // namespace

TEST_CASE("Published proofs", "[proof]") {
  test::Folder const folder;
  std::filesystem::path const path = folder.path / "proof";
  CHECK(proof_points(9941, 3) == std::vector<u64>{1243, 2486, 3729, 4971, 6214, 7457, 8700, 9941});
  for (auto const& [exponent, md5] :
       {std::pair<u32, std::string>{9941, "0855fb05e8cd23471f199dbe92b11c44"},
        {10007, "6969a2c75f769bed97cf92a8ae81c42c"}}) {
    Kept const kept(exponent, 3);
    CHECK(kept.result.res64 == (exponent == 9941 ? 1 : 0x81FDA3E5F3D030EF));
    gimps::write_proof({prove(exponent, 3, Transform::fp64, kept), {}}, path);
    CHECK(gimps::md5_of(path) == md5);
    CHECK(verify(gimps::read_proof(path).proof, Transform::fp64));
  }
}

TEST_CASE("Every small exponent has a proof at every possible power", "[proof]") {
  for (u32 const exponent : {3, 5, 7, 11, 13, 17, 31, 67, 127, 257, 521, 1031}) {
    for (int power = 1; power <= possible_proof_power(exponent, 15); ++power) {
      CAPTURE(exponent, power);
      Kept const kept(exponent, power);
      CHECK(kept.residues.size() == 1U << power);
      CHECK(prove(exponent, power, Transform::fp64, kept).power() == power);
    }
  }
  CHECK(default_proof_power(2) == 0);
  CHECK(default_proof_power(59'999'999) == 9);
  CHECK(default_proof_power(140'000'041) == 10);
  CHECK(default_proof_power(240'000'001) == 11);
}

TEST_CASE("A proof file with any one bit flipped fails", "[proof]") {
  test::Folder const folder;
  std::filesystem::path const path = folder.path / "proof";
  gimps::write_proof({prove(131, 2, Transform::fp64, Kept(131, 2)), {263}}, path);
  std::ifstream in(path, std::ios::binary);
  std::string const sound{std::istreambuf_iterator<char>(in), {}};
  for (std::size_t bit = 0; bit <= 8 * sound.size(); ++bit) {
    CAPTURE(bit);
    std::string bytes = sound;
    if (bit < 8 * sound.size()) bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ 1 << bit % 8);
    std::ofstream(path, std::ios::binary) << bytes;
    bool holds = false;
    test::error_of([&] { holds = verify(gimps::read_proof(path).proof, Transform::fp64); });
    CHECK(holds == (bytes == sound));
  }
  CHECK_FALSE(verify({131, as_residue(0), {as_residue(0)}}, Transform::fp64));
}

TEST_CASE("A lost or wrong residue lowers the power", "[proof]") {
  constexpr u32 kExponent = 1277;
  Kept const whole(kExponent, 4);
  for (auto const& [iteration, residue] : whole.residues) {
    CAPTURE(iteration);
    int needed_from = 1;
    while (std::ranges::count(proof_points(kExponent, needed_from), iteration) == 0) ++needed_from;
    Kept kept = whole;
    kept.residues[iteration] = residue ^ 4;
    CHECK(prove(kExponent, 4, Transform::fp64, kept).power() == needed_from - 1);
    kept.residues.erase(iteration);
    CHECK(prove(kExponent, 4, Transform::fp64, kept).power() == needed_from - 1);
  }
}

TEST_CASE("A roll-back replaces the residues that it spoilt", "[proof]") {
  Kept const kept(1277, 4, test::faulty([](int operation) { return operation == 500; }, 400));
  CHECK(kept.result.errors.gerbicz == 1);
  CHECK(kept.residues == Kept(1277, 4).residues);
}

TEST_CASE("Proving resumes from every product", "[proof]") {
  Kept const kept(1277, 4);
  int starts = 0;
  Proof const proof = test::stopping_at_every_pause(1, [&](Context const& context) {
    ++starts;
    return prove(1277, 4, Transform::fp64, kept, context);
  });
  CHECK(starts > 900);
  CHECK(values_of(proof) == values_of(prove(1277, 4, Transform::fp64, kept)));
  CHECK(proof.power() == 4);
}

TEST_CASE("The transforms build the proof that GMP does", "[proof]") {
  constexpr u32 kExponent = 100003;
  auto const source = [](u64 iteration) {
    gmp_randclass random(gmp_randinit_default);
    random.seed(iteration);
    return std::optional<mpz_class>(random.get_z_bits(kExponent));
  };
  int starts = 0;
  Proof const proof = test::stopping_at_every_pause(70, [&](Context const& context) {
    return build_proof(kExponent, 4, ++starts % 2 == 0 ? Transform::fp64 : Transform::ntt, source,
                       context);
  });
  CHECK((values_of(proof) == values_of(build_proof(kExponent, 4, Transform::direct, source))));
}

TEST_CASE("Checks and proof add under 1% to the products of a test at the wavefront", "[proof]") {
  constexpr u32 kWavefront = 140'000'041;
  int const power = default_proof_power(kWavefront);
  // Neither count depends on the exponent, but for the verifier's last run of squarings.
  double stretch = 0;
  certify(127, 3, 1'000'000, Transform::direct, test::counting(stretch));
  double proving = 0;
  auto const source = [](u64 iteration) { return std::optional<mpz_class>(iteration); };
  Proof const proof = build_proof(127, power, Transform::direct, source, test::counting(proving));
  CHECK(std::abs(proving / proof_building_cost(power) - 1) < 0.05);
  verify(proof, Transform::direct, test::counting(proving));
  double const extra = stretch / 1e6 - 1 + (proving + std::ldexp(kWavefront, -power)) / kWavefront;
  CHECK(extra < 0.01);
}

TEST_CASE("A certificate is the reversed SHA3-256 of the last residue", "[proof]") {
  // By Python: hashlib.sha3_256(pow(5, 2**300, 2**1277 - 1).to_bytes(160, "little")).
  Certificate const certificate = test::stopping_at_every_pause(
      7, [](Context const& context) { return certify(1277, 5, 300, Transform::fp64, context); });
  CHECK(certificate.hash == "719bee486249bad9ababda3f6e15d02d82d99e605f1dba6151b87a4249053805");
}

}  // namespace cyclotome::mersenne
