#include "workloads/ntt/job.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cyclotome/device/description.hpp"
#include "workloads/ntt/settings.hpp"
#include "workloads/numbers/export.hpp"
#include "workloads/numbers/memory.hpp"
#include "workloads/rows/job.hpp"

namespace cyclotome::workloads::ntt_job {
namespace {

using ntt::Operation;

/// Several of a GPU's pieces, so that their copies overlap; or little enough for a CPU's cache.
u64 batch_bytes(ntt::Task const& task) {
  if (task.on_points) return device::describe().is_gpu ? 32 << 20 : 64 << 10;
  return device::describe().is_gpu ? 128 << 20 : 4 << 20;
}

/// On a CPU core, with reading and writing.
double row_seconds(ntt::Task const& task) {
  auto const length = static_cast<double>(task.length);
  auto const limbs = static_cast<double>(task.element_bytes()) / 8;
  double const butterfly = task.on_points ? 80e-6 : 2e-9 * limbs * limbs;
  constexpr double kTransforms[] = {1, 1, 3, 2, 0};
  return length *
         (kTransforms[static_cast<int>(task.operation)] * std::log2(length) / 2 * butterfly +
          (task.on_points ? 150e-6 : 15e-9 * limbs));
}

std::unique_ptr<Job> read_job(deck::Value const& root, Setting const& setting) {
  auto const [settings, input] = Assignment::read(root, setting.earlier);
  ntt::Task const& task = settings.task;
  using Type = store::BulkDataset::Type;
  store::BulkDataset const values{
      "values",
      task.on_points ? Type::byte : Type::integer,
      {task.length, task.element_bytes() / (task.on_points ? 1 : sizeof(u64))}};

  rows::Plan plan;
  plan.noun = "row";
  plan.input = input;
  plan.recipe = {{"field", task.on_points ? "bls12_381_g1" : task.modulus.get_str()},
                 {"operation", std::string(kOperations[static_cast<int>(task.operation)])},
                 {"length", std::to_string(task.length)},
                 {"generator", task.generator.get_str()},
                 {"order", std::string(kOrders[static_cast<int>(task.order)])},
                 {"wrap", std::string(kWraps[static_cast<int>(task.is_negacyclic)])},
                 {"coset", task.coset.get_str()}};
  plan.layout = {
      {values}, std::max<u64>(batch_bytes(task) / values.row_bytes(), 1), row_seconds(task)};
  plan.make_reader = make_reader;
  plan.settings = settings;
  auto const& recipe = plan.recipe;
  plan.notes = {{"modulus", task.modulus.get_str()}, {"generator", recipe.at("generator")}};
  if (task.operation != Operation::bit_reverse) plan.notes["root"] = task.domain().root().get_str();
  plan.steps = {
      fmt::format("field: {}, generator {}", recipe.at("field"), recipe.at("generator")),
      fmt::format("operation: {}, of length {}, {}, {} order{}; {} back end",
                  recipe.at("operation"), task.length, recipe.at("wrap"), recipe.at("order"),
                  task.coset == 1 ? "" : ", on the coset of " + recipe.at("coset"),
                  kBackends[static_cast<int>(task.backend)])};
  plan.device_bytes = task.device_bytes();
  // A CPU shares its memory with the batches that are being read, computed and written.
  if (!device::describe().is_gpu) {
    u64 const batches = task.operation == Operation::convolve ? 7 : 5;
    u64 const held = std::min(batches * plan.layout.batch_rows, (batches / 2) * input.rows());
    plan.device_bytes += static_cast<double>(held * values.row_bytes());
  }
  numbers::require_device_memory(plan.device_bytes);
  plan.remedy = "mend it and run again (rows and columns count from 0)";
  return rows::make_job(std::move(plan), setting);
}

}  // namespace

Workload workload() {
  return {
      "ntt",
      {"field", "operation", "input", "other", "wrap", "order", "coset", "backend", "self_check"},
      read_job,
      [](cluster::Message const& settings) { return rows::make_worker(settings, make_reader); },
      numbers::print_values,
      self_tests,
      benchmarks,
      rows::verify_parts};
}

}  // namespace cyclotome::workloads::ntt_job
