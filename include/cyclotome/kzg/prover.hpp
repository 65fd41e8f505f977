// Commitments, proofs, cells, recovery and verification, from bytes to bytes, many at a time.
// Every call throws std::invalid_argument for input that the specification calls an error.
#pragma once

#include <memory>

#include "cyclotome/kzg/types.hpp"

namespace cyclotome::kzg {

struct ProverOptions {
  /// If given, input is coefficients of this shape. If not, it is EIP-7594's blobs.
  std::optional<Fk20Shape> shape;
  Order order = Order::bit_reversed;
  /// How many polynomials are to come, which sizes the tables.
  double expected_count = 1;
  /// Skips the check that the setup is well formed, for one known by its digest.
  bool trusts_setup = false;
  bool checks_output = true;
  /// Spoils one proof or commitment in so many attempts, to test that check.
  int injected_faults = 0;
};

/// What to compute. `blob_proofs`, `cells` and `points` are for blobs only.
struct Wanted {
  bool commitments = false;
  bool blob_proofs = false;
  bool cells = false;
  bool cell_proofs = false;
  std::vector<Scalar> points{};
  /// If given, blob proofs' challenges come from these, and not from the blobs' own commitments.
  std::vector<Point> claimed_commitments{};
};

/// Each list has a row for each polynomial, or is empty if it was not wanted.
struct Computed {
  std::vector<Point> commitments;
  std::vector<Point> blob_proofs;
  std::vector<Scalar> cells;
  std::vector<Point> cell_proofs;
  std::vector<Point> point_proofs;
  std::vector<Scalar> point_values;
  int failed_checks = 0;
};

struct Recovered {
  std::vector<Scalar> blobs;
  /// For each: whether its cells lie on one polynomial. If not, its blob means nothing.
  std::vector<bool> consistent;
};

/// One entry for each cell, in any order, with any repeats.
struct CellClaims {
  std::vector<Point> commitments;
  std::vector<u64> indices;
  std::vector<Scalar> cells;
  std::vector<Point> proofs;
};

class Prover {
 public:
  Prover(SetupPoints const& setup, ProverOptions const& options);
  Prover(Prover const&) = delete;
  Prover& operator=(Prover const&) = delete;
  ~Prover();

  /// `input` holds any number of rows. Work that fails its check is redone; the third failure
  /// throws std::runtime_error. A GPU gets the input soonest from a device::TransferMemory.
  Computed compute(std::span<Scalar const> input, Wanted const& wanted);

  /// `indices` are 64 to 128 cells, strictly ascending, and `cells` holds those of each blob in
  /// turn.
  Recovered recover(std::span<u64 const> indices, std::span<Scalar const> cells);

  /// With one pairing check for all.
  bool verify(CellClaims const& claims);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace cyclotome::kzg
