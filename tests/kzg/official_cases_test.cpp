// Ethereum's reference cases, valid and invalid, through the library.
#include <yaml-cpp/yaml.h>

#include <cstdio>
#include <filesystem>

#include "cyclotome/kzg/prover.hpp"
#include "deck/text.hpp"
#include "test.hpp"
#include "workloads/kzg/hex.hpp"
#include "workloads/kzg/setup_file.hpp"

namespace cyclotome::kzg {
namespace {

namespace job = workloads::kzg_job;

/// All the hex of an answer, run together; or nothing, for an error.
using Answer = std::optional<std::string>;

std::string flattened(YAML::Node const& node) {  // NOLINT(misc-no-recursion): two levels
  std::string text(node.IsScalar() ? job::without_0x(node.Scalar()) : "");
  for (YAML::Node const& child : node) text += flattened(child);
  return text;
}

/// From one string or a list of them, each of which must hold `each` values.
template <class T>
std::vector<T> parsed(YAML::Node const& node, std::size_t each = 1) {
  std::vector<T> values;
  for (auto const& hex :
       node.IsScalar() ? std::vector{node.Scalar()} : node.as<std::vector<std::string>>()) {
    values.resize(values.size() + each);
    job::from_hex(hex, job::bytes_of(values).last(each * sizeof(T)));
  }
  return values;
}

template <class... Lists>
std::string hex(Lists const&... lists) {
  return (job::to_hex(job::bytes_of(lists)) + ...);
}

std::string run_case(Prover& prover, std::string const& suite, YAML::Node const& input) {
  if (suite == "verify_cell_kzg_proof_batch") {
    return prover.verify(
               {parsed<Point>(input["commitments"]), input["cell_indices"].as<std::vector<u64>>(),
                parsed<Scalar>(input["cells"], kCellScalars), parsed<Point>(input["proofs"])})
               ? "true"
               : "false";
  }
  std::vector<Scalar> const blob = input["blob"].IsDefined()
                                       ? parsed<Scalar>(input["blob"], kBlobScalars)
                                       : prover
                                             .recover(input["cell_indices"].as<std::vector<u64>>(),
                                                      parsed<Scalar>(input["cells"], kCellScalars))
                                             .blobs;
  if (suite == "blob_to_kzg_commitment") return hex(prover.compute(blob, {true}).commitments);
  if (suite == "compute_blob_kzg_proof")
    return hex(
        prover.compute(blob, {false, true, false, false, {}, parsed<Point>(input["commitment"])})
            .blob_proofs);
  if (suite == "compute_kzg_proof") {
    Computed const computed =
        prover.compute(blob, {false, false, false, false, parsed<Scalar>(input["z"])});
    return hex(computed.point_proofs, computed.point_values);
  }
  Computed const computed = prover.compute(blob, {false, false, true, true});
  return hex(computed.cells, computed.cell_proofs);
}

Answer answer(Prover& prover, std::string const& suite, YAML::Node const& input) try {
  return run_case(prover, suite, input);
} catch (std::invalid_argument const&) {
  return std::nullopt;
}

/// Replaces the first scalar of the blob or of the first cell, if there is one.
bool corrupt(YAML::Node input) {
  if (!input["blob"].IsDefined() && input["cells"].size() == 0) return false;
  YAML::Node target = input["blob"].IsDefined() ? input["blob"] : input["cells"][0];
  std::string text = target.Scalar();
  target = text.replace(2, 64, std::string(60, '0') + "1234");
  return true;
}

YAML::Node load(std::filesystem::path const& path) {
  // NOLINTNEXTLINE(bugprone-command-processor): the path is the tester's own
  FILE* const pipe = popen(("xz -dcf '" + path.string() + "'").c_str(), "r");
  std::string const text = deck::read_file("/dev/fd/" + std::to_string(fileno(pipe)), 1 << 24);
  pclose(pipe);
  return YAML::Load(text);
}

}  // namespace

TEST_CASE("Every official case holds, and fails once its input is corrupted", "[official]") {
  if (test::vectors("kzg/trusted_setup.txt").empty()) return;
  std::filesystem::path const folder =
      std::filesystem::path(std::getenv("CYCLOTOME_VECTORS")) / "kzg";
  ProverOptions options;
  options.expected_count = 50;
  Prover prover(job::parse_setup(deck::read_file(folder / "trusted_setup.txt", 1 << 20)), options);
  int count = 0;
  for (auto const& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.path().string().contains(".yaml")) continue;
    CAPTURE(entry.path());
    std::string const suite = entry.path().parent_path().filename();
    YAML::Node const example = load(entry.path());
    Answer const expected = example["output"].IsNull() ? Answer() : flattened(example["output"]);
    CHECK((answer(prover, suite, example["input"]) == expected));
    if (expected && expected != "false" && corrupt(example["input"]))
      CHECK((answer(prover, suite, example["input"]) != expected));
    ++count;
  }
  CHECK(count > 0);
}

}  // namespace cyclotome::kzg
