// Checks a proof file, or the files that a run keeps beside its results.
#include <fmt/format.h>

#include "cluster/log.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "gimps/proof_file.hpp"
#include "workloads/mersenne/costs.hpp"
#include "workloads/mersenne/factor_lists.hpp"
#include "workloads/mersenne/handover.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/residue_files.hpp"
#include "workloads/mersenne/rows.hpp"

namespace cyclotome::workloads::mersenne_job {

std::vector<std::string> find_damage(std::filesystem::path const& output,
                                     store::Results const& results) {
  std::vector<std::string> problems;
  Handover const handover(output, Handover::Access::read);
  for (TestRow const& test : rows_of<TestRow>(results.tables, "tests")) {
    if (test.proof_power == 0) continue;
    std::string const name = gimps::proof_name(test.exponent, test.proof_power);
    std::filesystem::path const path = proof_folder(output) / name;
    if (!exists(path)) {
      if (!handover.has(Handover::Way::delivered, name))
        problems.push_back(path.string() + " is missing");
    } else if (gimps::md5_of(path) != test.proof_md5) {
      problems.push_back(path.string() + " has been altered: it differs from its MD5");
    }
  }
  for (ResidueFiles const& residues : ResidueFiles::all_in(output)) {
    for (std::filesystem::path const& file : residues.files()) {
      if (residues.is_damaged(file)) problems.push_back(file.string() + " is damaged");
    }
  }
  return problems;
}

void verify_proof_file(std::filesystem::path const& path, std::ostream& out) try {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds kLogInterval(10);
  gimps::ProofFile const file = gimps::read_proof(path);
  u32 const exponent = file.proof.exponent;
  mersenne::Transform const transform = faster_transform(device::describe());
  mersenne::Context context;
  context.on_warning = cluster::log_warning;
  context.on_pause = [last = Clock::now()](double fraction, auto const& /*capture*/) mutable {
    if (Clock::now() - last < kLogInterval) return;
    last = Clock::now();
    cluster::log_info(fmt::format("{:.1f}% verified", 100 * fraction));
  };
  if (!verify(file.proof, transform, context)) throw std::runtime_error("it does not hold");

  mersenne::TestResult const result = judge_prp(
      exponent, file.proof.last.get(), mersenne::product_of(file.known_factors), transform);
  out << fmt::format(
      "{}: the proof holds, at power {}. M{}{} is {}: res64 {:016X}\n", path.string(),
      file.proof.power(), exponent, file.known_factors.empty() ? "" : "'s cofactor",
      result.verdict == mersenne::Verdict::composite ? "composite" : "a probable prime",
      result.res64);
} catch (std::runtime_error const& error) {
  throw std::runtime_error(fmt::format("{} fails: {}", path.string(), error.what()));
}

}  // namespace cyclotome::workloads::mersenne_job
