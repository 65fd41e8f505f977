// All that is computed is linear in the input. So one random combination of a batch's inputs must
// give the same combination of its outputs, and only that one polynomial need be verified.
// That takes no pairing, which would keep a GPU waiting as long as the whole batch takes it.
#include "cyclotome/kzg/prover.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "cyclotome/device/description.hpp"
#include "cyclotome/kzg/fk20.hpp"
#include "kzg/verifier.hpp"

namespace cyclotome::kzg {
namespace {

constexpr int kMaxAttempts = 3;
/// A batch's commitments are summed in up to so many parts, to give a GPU enough threads. Each
/// part has doublings of its own.
constexpr std::size_t kCommitmentParts = device::kIsGpu ? 1 << 16 : 32;

/// A batch's input, and the combination that checks what comes of it.
struct Batch {
  Array<Fr> input;
  Array<Fr> coefficients;
  std::vector<u64> weights;
  Array<Fr> combined_input;
  Array<Fr> combined_coefficients;
};

}  // namespace

class Prover::Engine {
 public:
  Engine(SetupPoints const& points, ProverOptions const& options)
      : options_(options),
        shape_(options.shape.value_or(kEip7594Shape)),
        setup_(space_, points, shape_.coefficients, options.trusts_setup),
        domain_(space_),
        // Two thirds of it are for FK20's 2n points, and a third for the commitments' n.
        table_bytes_(device::describe().table_bytes / 3) {
    if (!options.shape && !setup_.cell_power_g2)
      throw std::invalid_argument("blobs need a setup with 65 G2 points");
  }

  Computed compute(std::span<Scalar const> input, Wanted const& wanted) {
    if (input.size() % shape_.coefficients != 0)
      throw std::invalid_argument("the input does not hold whole rows");
    if (options_.shape && (wanted.blob_proofs || wanted.cells || !wanted.points.empty())) {
      throw std::invalid_argument("only commitments and cell proofs are computed for other shapes");
    }
    decode(space_, wanted.claimed_commitments, "commitment");
    for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
      Computed computed;
      computed.failed_checks = attempt;
      if (input.empty() || try_to_compute(input, wanted, computed)) return computed;
      // The fault may be in a table.
      commitment_table_.reset();
      fk20_.reset();
    }
    throw std::runtime_error("KZG results keep failing their check: the device is unreliable");
  }

  [[nodiscard]] Recovered recover(std::span<u64 const> indices,
                                  std::span<Scalar const> cells) const {
    return domain_.recover(indices, cells);
  }
  [[nodiscard]] bool verify(CellClaims const& claims) const {
    return verify_cells(space_, setup_, domain_, claims);
  }

 private:
  bool try_to_compute(std::span<Scalar const> input, Wanted const& wanted, Computed& out) {
    bool const needs_commitments = wanted.commitments || wanted.blob_proofs;
    if (!commitment_table_) {
      // The check commits to one polynomial for each batch.
      double const uses =
          options_.expected_count * (0.05 + static_cast<double>(wanted.points.size()) +
                                     (needs_commitments ? 1 : 0) + (wanted.blob_proofs ? 1 : 0));
      commitment_table_.emplace(
          space_, setup_.monomial,
          curve::FixedBaseTable::best_width(shape_.coefficients, 1 + uses, table_bytes_));
    }
    Batch const batch = load(input);
    return (!needs_commitments || commitments(batch, out)) &&
           (!wanted.cells || cells(batch, out)) &&
           (!wanted.cell_proofs || cell_proofs(batch, out)) &&
           (!wanted.blob_proofs || blob_proofs(batch, input, wanted, out)) &&
           point_proofs(batch, wanted.points, out);
  }

  Batch load(std::span<Scalar const> input) {
    auto const coefficients_of = [&](Array<Fr> const& rows) {
      return options_.shape ? rows : domain_.coefficients(rows);
    };
    Batch batch;
    batch.input = decode(space_, input);
    batch.coefficients = coefficients_of(batch.input);
    batch.weights = random_weights(input.size() / shape_.coefficients);
    if (options_.checks_output) {
      batch.combined_input = combine(space_, batch.input, batch.weights);
      batch.combined_coefficients = coefficients_of(batch.combined_input);
    }
    return batch;
  }

  [[nodiscard]] Array<Affine> commit(Array<Fr> const& coefficients) const {
    std::size_t const rows = coefficients.size() / shape_.coefficients;
    int const parts = std::clamp(static_cast<int>(std::bit_floor(kCommitmentParts / rows)), 1,
                                 shape_.coefficients);
    auto const sums = device::uninitialized<G1>("cyclotome::kzg::commitment_parts", rows * parts);
    commitment_table_->sum_columns(coefficients, parts, sums);
    return sum_rows(space_, sums, parts);
  }

  [[nodiscard]] bool commits_to(Array<Affine> const& points, Array<Fr> const& coefficients) const {
    return device::download(space_, points) == device::download(space_, commit(coefficients));
  }

  Array<Affine> perhaps_spoilt(Array<Affine> points) {
    if (options_.injected_faults-- > 0) {
      device::upload(space_, {Affine::generator()},
                     Array<Affine>(points.data() + points.size() / 3, 1));
    }
    return points;
  }

  bool commitments(Batch const& batch, Computed& out) {
    Array<Affine> const points = perhaps_spoilt(commit(batch.coefficients));
    out.commitments = encode(space_, points);
    return !options_.checks_output ||
           commits_to(combine(space_, points, batch.weights), batch.combined_coefficients);
  }

  bool cells(Batch const& batch, Computed& out) const {
    Array<Fr> const values = domain_.cells(batch.input, batch.coefficients);
    out.cells = encode(space_, values);
    return !options_.checks_output ||
           device::download(space_, combine(space_, values, batch.weights)) ==
               device::download(space_,
                                domain_.cells(batch.combined_input, batch.combined_coefficients));
  }

  bool cell_proofs(Batch const& batch, Computed& out) {
    if (!fk20_) {
      fk20_.emplace(space_, shape_, setup_.monomial,
                    curve::FixedBaseTable::best_width(2 * shape_.coefficients,
                                                      options_.expected_count, 2 * table_bytes_));
    }
    Array<Affine> const proofs =
        perhaps_spoilt(curve::normalized(space_, fk20_->prove(batch.coefficients, options_.order)));
    out.cell_proofs = encode(space_, proofs);
    return !options_.checks_output || are_quotients(batch, combine(space_, proofs, batch.weights));
  }

  /// The quotient by X^l - c is a polynomial in c, so at a random c its commitment must be what
  /// the proofs interpolate to.
  [[nodiscard]] bool are_quotients(Batch const& batch, Array<Affine> const& proofs) const {
    Fr const constant = Fr::of(random_weights(1).front());
    Array<Fr> const weights = on_device(space_, powers(constant, shape_.proofs()));
    ntt::Plan<Fr>(space_, roots_of_unity(shape_.proofs(), shape_.generator)).inverse(weights);
    if (options_.order == Order::bit_reversed) ntt::bit_reverse(space_, weights, shape_.proofs());
    Array<Affine> const expected =
        commit(divide(space_, batch.combined_coefficients, shape_.cell_size, {constant}).quotients);
    return sum_of_multiples(space_, proofs, device::download(space_, weights)) ==
           G1::of(device::download(space_, expected).front());
  }

  /// Opens each polynomial at its own point.
  bool open(Batch const& batch, std::vector<Fr> const& points, std::vector<Point>& proofs,
            std::vector<Scalar>& values) {
    Division const division = divide(space_, batch.coefficients, 1, points);
    Array<Affine> const quotients = perhaps_spoilt(commit(division.quotients));
    proofs = encode(space_, quotients);
    values = encode(space_, division.remainders);
    return !options_.checks_output ||
           (is_division(batch, points, division) &&
            commits_to(combine(space_, quotients, batch.weights),
                       combine(space_, division.quotients, batch.weights)));
  }

  /// Each polynomial f has f + point * quotient = X * quotient + remainder.
  [[nodiscard]] bool is_division(Batch const& batch, std::vector<Fr> points,
                                 Division const& division) const {
    auto const combined = [&](Array<Fr> const& rows, auto const& weights) {
      return device::download(space_, combine(space_, rows, weights));
    };
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = points[i] * Fr::of(batch.weights[i]);
    std::vector<Fr> left = device::download(space_, batch.combined_coefficients);
    std::ranges::transform(left, combined(division.quotients, points), left.begin(), std::plus<>());
    left.emplace_back();
    std::vector<Fr> right = combined(division.quotients, batch.weights);
    right.insert(right.begin(), combined(division.remainders, batch.weights).front());
    return left == right;
  }

  bool blob_proofs(Batch const& batch, std::span<Scalar const> blobs, Wanted const& wanted,
                   Computed& out) {
    std::vector<Point> const& commitments =
        wanted.claimed_commitments.empty() ? out.commitments : wanted.claimed_commitments;
    std::vector<Fr> challenges(batch.weights.size());
    for (std::size_t row = 0; row < challenges.size(); ++row) {
      challenges[row] =
          blob_challenge(blobs.subspan(row * kBlobScalars, kBlobScalars), commitments.at(row));
    }
    std::vector<Scalar> values;
    return open(batch, challenges, out.blob_proofs, values);
  }

  bool point_proofs(Batch const& batch, std::vector<Scalar> const& points, Computed& out) {
    std::size_t const rows = batch.weights.size();
    out.point_proofs.resize(rows * points.size());
    out.point_values.resize(rows * points.size());
    std::size_t column = 0;
    for (Fr const& point : device::download(space_, decode(space_, points))) {
      std::vector<Point> proofs;
      std::vector<Scalar> values;
      if (!open(batch, std::vector(rows, point), proofs, values)) return false;
      for (std::size_t row = 0; row < rows; ++row) {
        out.point_proofs[row * points.size() + column] = proofs[row];
        out.point_values[row * points.size() + column] = values[row];
      }
      ++column;
    }
    return true;
  }

  Space space_;
  ProverOptions options_;
  Fk20Shape shape_;
  Setup setup_;
  BlobDomain domain_;
  double table_bytes_;
  std::optional<curve::FixedBaseTable> commitment_table_;
  std::optional<Fk20> fk20_;
};

Prover::Prover(SetupPoints const& setup, ProverOptions const& options)
    : engine_(std::make_unique<Engine>(setup, options)) {}
Prover::~Prover() = default;

Computed Prover::compute(std::span<Scalar const> input, Wanted const& wanted) {
  return engine_->compute(input, wanted);
}
Recovered Prover::recover(std::span<u64 const> indices, std::span<Scalar const> cells) {
  return engine_->recover(indices, cells);
}
bool Prover::verify(CellClaims const& claims) { return engine_->verify(claims); }

}  // namespace cyclotome::kzg
