// With a known secret, every commitment and proof is a multiple of the generator that GMP can find.
#include "cyclotome/kzg/prover.hpp"

#include <numeric>

#include "curve/oracle.hpp"
#include "cyclotome/curve/pairing.hpp"
#include "cyclotome/device/transfer_memory.hpp"

namespace cyclotome::kzg {
namespace {

using test::kR;

constexpr u64 kKnownSecret = 987654321;

Scalar scalar(mpz_class const& value) { return curve::to_bytes(test::element<curve::Fr>(value)); }
Point point(mpz_class const& log) { return curve::compress(test::multiple((log % kR + kR) % kR)); }
SetupPoints known_setup() { return {{}, {}, {}, scalar(kKnownSecret)}; }

/// 5 + 3X^70 + X^4095
mpz_class polynomial(mpz_class const& x) {
  return (5 + 3 * field::power_modulo(x, 70, kR) + field::power_modulo(x, 4095, kR)) % kR;
}

mpz_class domain_point(int index) {
  int reversed = 0;
  for (int bit = 0; bit < 13; ++bit) reversed = 2 * reversed + (index >> bit & 1);
  return field::power_modulo(7, (kR - 1) / 8192 * reversed, kR);
}

std::vector<Scalar> values(int count) {
  std::vector<Scalar> all(count);
  for (int i = 0; i < count; ++i) all[i] = scalar(polynomial(domain_point(i)));
  return all;
}

}  // namespace

TEST_CASE("The pairing is bilinear, and not trivial", "[prover]") {
  curve::G2 const h = curve::G2::generator();
  auto const g = [](int k) { return curve::G1::of(test::multiple(k)); };
  CHECK(pairings_are_equal(g(6), h * 35, g(14), h * 15));
  CHECK_FALSE(pairings_are_equal(g(6), h * 35, g(14), h * 16));
  CHECK(pairings_are_equal(g(0), h, g(0), h * 2));
  CHECK_FALSE(pairings_are_equal(g(0), h, g(1), h));
}

TEST_CASE("A blob's results equal their definitions", "[prover]") {
  device::poison = true;
  Prover prover(known_setup(), {});
  Computed const computed =
      prover.compute(values(kBlobScalars), {true, true, true, true, {scalar(9), scalar(1)}});
  CHECK(computed.failed_checks == 0);
  CHECK(computed.commitments == std::vector{point(polynomial(kKnownSecret))});
  CHECK((computed.cells == values(2 * kBlobScalars)));
  for (int i = 0; mpz_class const z : {9, 1}) {
    CHECK(computed.point_values.at(i) == scalar(polynomial(z)));
    CHECK(computed.point_proofs.at(i++) == point((polynomial(kKnownSecret) - polynomial(z)) *
                                                 field::power_modulo(kKnownSecret - z, -1, kR)));
  }
  CellClaims claims{
      std::vector(kCells, computed.commitments[0]), {}, computed.cells, computed.cell_proofs};
  for (int cell = 0; cell < kCells; ++cell) {
    mpz_class const a = field::power_modulo(domain_point(cell * kCellScalars), kCellScalars, kR);
    mpz_class const remainder = 5 + 3 * a * field::power_modulo(kKnownSecret, 6, kR) +
                                field::power_modulo(a * kKnownSecret, 63, kR);
    CHECK(computed.cell_proofs.at(cell) ==
          point((polynomial(kKnownSecret) - remainder) *
                field::power_modulo(field::power_modulo(kKnownSecret, 64, kR) - a, -1, kR)));
    claims.indices.push_back(cell);
  }
  CHECK(prover.verify(claims));
  std::swap(claims.proofs[3], claims.proofs[4]);
  CHECK_FALSE(prover.verify(claims));
}

TEST_CASE("Recovery tells consistent cells from others", "[prover]") {
  std::vector<Scalar> const all = values(2 * kBlobScalars);
  std::vector<u64> indices(65);
  std::iota(indices.begin(), indices.end(), 40);
  std::vector<Scalar> cells;
  for (int copy = 0; copy < 2; ++copy)
    cells.insert(cells.end(), &all[40 * kCellScalars], &all[105 * kCellScalars]);
  cells.back() = scalar(1);
  Recovered recovered = Prover(known_setup(), {}).recover(indices, cells);
  CHECK(recovered.consistent == std::vector{true, false});
  recovered.blobs.resize(kBlobScalars);
  CHECK((recovered.blobs == values(kBlobScalars)));
}

TEST_CASE("A spoilt proof is caught and redone", "[prover]") {
  ProverOptions options;
  Wanted wanted;
  SECTION("among commitments") { wanted.commitments = true; }
  SECTION("among cell proofs") { wanted.cell_proofs = true; }
  SECTION("among proofs at a point") { wanted.points = {scalar(9)}; }
  SECTION("in another shape") {
    options.shape = Fk20Shape{32, 2, 5};
    wanted.cell_proofs = true;
  }
  std::vector<Scalar> const input = values(options.shape ? 96 : kBlobScalars);
  options.injected_faults = 1;
  Prover prover(known_setup(), options);
  Computed const redone = prover.compute(input, wanted);
  Computed const sound = prover.compute(input, wanted);
  CHECK(redone.failed_checks == 1);
  CHECK(sound.failed_checks == 0);
  CHECK((redone.commitments == sound.commitments && redone.cell_proofs == sound.cell_proofs &&
         redone.point_proofs == sound.point_proofs));
}

TEST_CASE("Transfer memory is lent again once it is given back, and not before", "[prover]") {
  device::TransferMemory memory;
  void* const first = memory.allocate(4096);
  void* const second = memory.allocate(4096);
  CHECK(first != second);
  memory.deallocate(first, 4096);
  CHECK(memory.allocate(1000) == first);
  memory.deallocate(first, 1000);
  std::pmr::vector<char> const longer(1 << 20, 'x', &memory);
  CHECK(longer.data() != second);
  memory.deallocate(second, 4096);
}

TEST_CASE("A device that keeps spoiling proofs ends the work", "[prover]") {
  ProverOptions options{Fk20Shape{8, 2, 7}, Order::natural};
  options.injected_faults = 3;
  CHECK_THROWS_AS(Prover(known_setup(), options).compute(values(8), {false, false, false, true}),
                  std::runtime_error);
}

}  // namespace cyclotome::kzg
