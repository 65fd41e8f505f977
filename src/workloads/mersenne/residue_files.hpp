// The residues that a unit leaves for a later one: a test's for its proof, and P-1's for its gcd.
#pragma once

#include <filesystem>

#include "cyclotome/mersenne/proof.hpp"

namespace cyclotome::workloads::mersenne_job {

std::filesystem::path residue_folder(std::filesystem::path const& output);
std::filesystem::path proof_folder(std::filesystem::path const& output);

/// The folder residues/<p>-<power>, with power 0 for P-1. A file is named by its iteration
/// or its bounds, and holds a residue's bytes and their CRC-32.
class ResidueFiles {
 public:
  ResidueFiles(std::filesystem::path const& output, u32 exponent, int power);
  /// Those that are there.
  static std::vector<ResidueFiles> all_in(std::filesystem::path const& output);

  [[nodiscard]] u32 exponent() const { return exponent_; }
  [[nodiscard]] int power() const { return power_; }

  void write(std::string const& name, mpz_class const& residue) const;
  /// Warns of a file that is missing or damaged.
  [[nodiscard]] std::optional<mpz_class> read(std::string const& name) const;
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  [[nodiscard]] bool is_damaged(std::filesystem::path const& file) const;
  void remove(std::string const& name) const;
  void remove() const;

 private:
  [[nodiscard]] std::optional<mpz_class> read_file(std::filesystem::path const& file) const;

  std::filesystem::path folder_;
  u32 exponent_;
  int power_;
};

}  // namespace cyclotome::workloads::mersenne_job
