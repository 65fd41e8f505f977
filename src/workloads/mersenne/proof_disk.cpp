#include "workloads/mersenne/proof_disk.hpp"

#include <cmath>

#include "gimps/proof_file.hpp"
#include "workloads/mersenne/residue_files.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

/// Others write to the same disk.
constexpr double kShareOfFreeSpace = 0.9;

double free_bytes(std::filesystem::path const& output) {
  std::filesystem::path folder = std::filesystem::absolute(output);
  std::error_code unknown;
  while (!exists(folder, unknown) && folder.has_relative_path()) folder = folder.parent_path();
  return static_cast<double>(std::filesystem::space(folder, unknown).available);
}

double bytes_in(u32 exponent, double residues) {
  return residues * static_cast<double>(mersenne::residue_size(exponent) + 64);
}

}  // namespace

ProofDisk::ProofDisk(Setting const& setting, Agenda const& agenda, double other_bytes) {
  for (auto const& [exponent, test] : agenda.findings.tests) {
    if (exists(proof_folder(setting.output) / gimps::proof_name(exponent, test.proof_power)))
      held_ += file_bytes(exponent, test.proof_power);
  }
  double written = held_;
  for (ResidueFiles const& files : ResidueFiles::all_in(setting.output)) {
    u32 const exponent = files.exponent();
    if (!agenda.is_spent(exponent, files.power())) reserve(exponent, files.power());
    written += bytes_in(exponent, static_cast<double>(files.files().size()));
  }
  budget_ = kShareOfFreeSpace * free_bytes(setting.output) + written;
  budget_ = std::min(budget_, setting.disk_limit.value_or(budget_)) - other_bytes;
}

double ProofDisk::file_bytes(u32 exponent, int power) {
  return power == 0 ? 0 : bytes_in(exponent, power + 1);
}

// A checkpoint has up to 2 * power residues, in two generations and a third being written.
double ProofDisk::peak_bytes(u32 exponent, int power) {
  return power == 0 ? 0
                    : bytes_in(exponent, std::ldexp(1, power)) + 7 * file_bytes(exponent, power);
}

double ProofDisk::room() const { return std::max(budget_ - held_, 0.0); }

int ProofDisk::power_for(u32 exponent, int wanted, std::size_t sharers) const {
  if (powers_.contains(exponent)) return powers_.at(exponent);
  while (wanted > 0 && peak_bytes(exponent, wanted) * static_cast<double>(sharers) > room())
    --wanted;
  return wanted;
}

void ProofDisk::reserve(u32 exponent, int power) {
  if (power > 0 && powers_.emplace(exponent, power).second) held_ += peak_bytes(exponent, power);
}

void ProofDisk::release(u32 exponent, int power) {
  held_ += file_bytes(exponent, power) - peak_bytes(exponent, powers_[exponent]);
  powers_.erase(exponent);
}

}  // namespace cyclotome::workloads::mersenne_job
