// What `selftest` and `bench` do for the KZG kernels.
#include <numeric>

#include "cyclotome/curve/self_check.hpp"
#include "cyclotome/device/description.hpp"
#include "cyclotome/device/transfer_memory.hpp"
#include "cyclotome/kzg/prover.hpp"
#include "cyclotome/kzg/workouts.hpp"
#include "cyclotome/ntt/domain.hpp"
#include "workloads/kzg/hex.hpp"
#include "workloads/kzg/input.hpp"
#include "workloads/kzg/job.hpp"
#include "workloads/kzg/scalars.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

kzg::SetupPoints test_setup() {
  return {{}, {}, {}, to_scalar(mpz_class("1927409816240961209460912649124"))};
}

std::vector<kzg::Scalar> random_rows(u64 count) {
  auto const source = open_input({}, {InputKind::blobs, {}, {}, count, kzg::kBlobScalars, 0});
  std::vector<kzg::Scalar> rows;
  for (u64 row = 0; row < count; ++row) rows.append_range(source->read(row).scalars);
  return rows;
}

/// FK20-CUDA's test polynomial, whose coefficients are Fibonacci's numbers.
bool commits_as_published() {
  std::vector<kzg::Scalar> coefficients;
  for (mpz_class a = 1, b = 1; coefficients.size() < 4096;
       a = std::exchange(b, mpz_class((a + b) % ntt::bls12_381_r())))
    coefficients.push_back(to_scalar(a));
  kzg::Computed const computed =
      kzg::Prover(test_setup(), {kzg::kFk20CudaShape}).compute(coefficients, {true});
  return to_hex(computed.commitments.at(0)) ==
         "b8eccfac9462edcedee3d7cb4611d1c1d0ee8bbbe34080d5149ee850b10b591a07b5a24bf5c527025f3bfe9d7"
         "1186d7d";
}

/// The prover's own checks judge all the proofs, and a pairing the first.
bool proves_and_recovers() {
  kzg::Prover prover(test_setup(), {});
  std::vector<kzg::Scalar> const blob = random_rows(1);
  kzg::Computed const computed = prover.compute(blob, {true, true, true, true});
  std::vector<u64> upper_half(kzg::kCells / 2);
  std::ranges::iota(upper_half, kzg::kCells / 2);
  auto const first_proves_cell = [&](u64 index) {
    return prover.verify({computed.commitments,
                          {index},
                          {blob.begin(), blob.begin() + kzg::kCellScalars},
                          {computed.cell_proofs.at(0)}});
  };
  return computed.failed_checks == 0 && first_proves_cell(0) && !first_proves_cell(1) &&
         prover.recover(upper_half, std::span(computed.cells).subspan(kzg::kBlobScalars)).blobs ==
             blob;
}

struct HeldRows {
  explicit HeldRows(u64 count) : scalars(std::from_range, random_rows(count), &memory) {}

  device::TransferMemory memory;
  std::pmr::vector<kzg::Scalar> scalars;
};

/// From bytes to bytes, held as a job holds them, with the tables of a long run.
Benchmark::Run proving(kzg::ProverOptions options, kzg::Wanted const& wanted, u64 rows) {
  options.expected_count = 1e6;
  auto const prover = std::make_shared<kzg::Prover>(test_setup(), options);
  return [=, input = std::make_shared<HeldRows>(rows)](u64 count) {
    for (u64 i = 0; i < count; ++i) prover->compute(input->scalars, wanted);
    return static_cast<double>(count * rows);
  };
}

}  // namespace

std::vector<SelfTest> self_tests() {
  return {{"bls12_381_fields", [] { return curve::field_mismatches() == 0; }},
          {"kzg_commitment", commits_as_published},
          {"kzg_proofs", proves_and_recovers}};
}

std::vector<Benchmark> benchmarks(BenchmarkOptions const& /*options*/) {
  bool const is_gpu = device::describe().is_gpu;
  int const rows = is_gpu ? 512 : 2;
  std::string const batch = fmt::format("rows={}", rows);
  kzg::ProverOptions unchecked;
  unchecked.checks_output = false;
  kzg::ProverOptions other_shape = unchecked;
  other_shape.shape = kzg::kFk20CudaShape;
  other_shape.order = kzg::Order::natural;
  kzg::Wanted const cell_proofs{false, false, false, true};
  return {{"fp_product", "381 bits", "products", kzg::fp_products},
          {"kzg_commitment", batch, "blobs", [=] { return proving(unchecked, {true}, rows); }},
          {"fk20_eip7594", batch, "blobs", [=] { return proving(unchecked, cell_proofs, rows); }},
          {"fk20_cuda_shape", batch, "polynomials",
           [=] { return proving(other_shape, cell_proofs, rows); }}};
}

}  // namespace cyclotome::workloads::kzg_job
