#include "workloads/kzg/job.hpp"

#include <fmt/ranges.h>

#include "cyclotome/device/description.hpp"
#include "workloads/kzg/batch.hpp"
#include "workloads/kzg/hex.hpp"
#include "workloads/numbers/memory.hpp"
#include "workloads/rows/job.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

// A batch's coefficients: enough to fill a GPU, or on a CPU to make the check of a batch cheap.
constexpr u64 kGpuBatchScalars = 1024 * kzg::kBlobScalars;
constexpr u64 kCpuBatchScalars = 64 * kzg::kBlobScalars;
/// The most that a circuit's wires take. On a CPU they take next to nothing.
constexpr double kGpuWorkBytes = 0.6e9;
/// A CPU core's rough time for one coefficient's share of the cell proofs.
constexpr double kSecondsPerScalar = 45e-6;

double seconds_for_one(Recipe const& recipe) {
  auto const count = [&](char const* name) {
    return static_cast<double>(recipe.compute.count(name));
  };
  double const commitments = 1 + count("blob_proofs") + static_cast<double>(recipe.points.size());
  double const point_ffts = 30.0 / recipe.shape.cell_size;
  return recipe.shape.coefficients * kSecondsPerScalar *
         (count("cell_proofs") * (0.7 + point_ffts) + 0.35 * commitments);
}

std::map<std::string, std::string> describe(Recipe const& recipe) {
  constexpr char const* kInputs[] = {"blobs", "cells", "polynomials"};
  std::string points;
  for (kzg::Scalar const& point : recipe.points)
    points += (points.empty() ? "" : ", ") + mpz_class(to_hex(point), 16).get_str();
  return {{"the input", kInputs[static_cast<int>(recipe.input.kind)]},
          {"the number of coefficients", std::to_string(recipe.shape.coefficients)},
          {"cell_size", std::to_string(recipe.shape.cell_size)},
          {"generator", std::to_string(recipe.shape.generator)},
          {"order", recipe.order == kzg::Order::natural ? "natural" : "bit_reversed"},
          {"compute", fmt::format("[{}]", fmt::join(recipe.compute, ", "))},
          {"points", fmt::format("[{}]", points)},
          {"the setup's SHA-256", recipe.setup_digest}};
}

std::vector<std::string> steps_of(Settings const& settings) {
  Recipe const& recipe = settings.recipe;
  std::string const setup = settings.is_mainnet ? "mainnet's"
                            : settings.setup_file.empty()
                                ? "INSECURE: its secret is known, so its proofs prove nothing"
                                : "custom";
  return {fmt::format("shape: {} coefficients, cells of {}, roots from {}",
                      recipe.shape.coefficients, recipe.shape.cell_size, recipe.shape.generator),
          fmt::format("setup: {}; SHA-256 {}", setup, recipe.setup_digest),
          fmt::format("compute: {}{}", fmt::join(recipe.compute, ", "),
                      recipe.points.empty()
                          ? ""
                          : fmt::format(" and {} point proof(s)", recipe.points.size()))};
}

std::unique_ptr<Job> read_job(deck::Value const& root, Setting const& setting) {
  auto const [settings, input] = Assignment::read(root, setting.earlier);
  Recipe const& recipe = settings.recipe;
  device::Description const device = device::describe();
  u64 const batch_rows = std::max<u64>(
      1, (device.is_gpu ? kGpuBatchScalars : kCpuBatchScalars) / recipe.shape.coefficients);

  rows::Plan plan;
  plan.noun = recipe.input.kind == InputKind::polynomials ? "polynomial" : "blob";
  plan.input = input;
  plan.recipe = describe(recipe);
  plan.layout = {settings.datasets(), batch_rows, seconds_for_one(recipe), settings.skips_invalid};
  plan.make_reader = make_reader;
  plan.settings = settings;
  plan.steps = steps_of(settings);
  // The tables, if the run is long enough to repay them all, and a batch's arrays.
  auto const coefficients = static_cast<double>(recipe.shape.coefficients);
  plan.device_bytes =
      (device.is_gpu ? kGpuWorkBytes : 0) +
      std::min(device.table_bytes, 1e3 * coefficients * static_cast<double>(input.rows())) +
      400 * coefficients * static_cast<double>(1 + std::min(input.rows(), batch_rows));
  numbers::require_device_memory(plan.device_bytes);
  plan.notes = {{"setup_sha256", recipe.setup_digest},
                {"setup", settings.is_mainnet           ? "mainnet"
                          : settings.setup_file.empty() ? "insecure"
                                                        : "custom"}};
  if (recipe.compute.contains("valid")) plan.counts = {{"invalid_proofs", "with wrong proofs"}};
  plan.remedy = "mend it and run again, or set `on_invalid: skip` to list such input and go on";
  return rows::make_job(std::move(plan), setting);
}

}  // namespace

Workload workload() {
  return {"kzg",
          {"setup", "blobs", "cells", "polynomials", "compute", "points", "on_invalid",
           "self_check", "cell_size", "generator", "order"},
          read_job,
          [](cluster::Message const& settings) { return rows::make_worker(settings, make_reader); },
          print,
          self_tests,
          benchmarks,
          rows::verify_parts};
}

}  // namespace cyclotome::workloads::kzg_job
