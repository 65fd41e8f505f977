#include "workloads/mersenne/residue_files.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <fstream>
#include <sstream>

#include "cluster/log.hpp"
#include "store/files.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

constexpr std::size_t kCrcDigits = 8;

std::string crc_of(std::string_view bytes) {
  return fmt::format("{:08x}", libdeflate_crc32(0, bytes.data(), bytes.size()));
}

}  // namespace

std::filesystem::path residue_folder(std::filesystem::path const& output) {
  return output / "residues";
}

std::filesystem::path proof_folder(std::filesystem::path const& output) { return output / "proof"; }

ResidueFiles::ResidueFiles(std::filesystem::path const& output, u32 exponent, int power)
    : folder_(residue_folder(output) / fmt::format("{}-{}", exponent, power)),
      exponent_(exponent),
      power_(power) {}

std::vector<ResidueFiles> ResidueFiles::all_in(std::filesystem::path const& output) {
  std::vector<ResidueFiles> all;
  std::error_code absent;
  for (auto const& entry : std::filesystem::directory_iterator(residue_folder(output), absent)) {
    u32 exponent = 0;
    int negated_power = 1;
    std::istringstream(entry.path().filename()) >> exponent >> negated_power;
    ResidueFiles const files(output, exponent, -negated_power);
    if (files.folder_ == entry.path() &&
        files.power_ == mersenne::possible_proof_power(exponent, files.power_))
      all.push_back(files);
  }
  return all;
}

void ResidueFiles::write(std::string const& name, mpz_class const& residue) const {
  std::string bytes = mersenne::to_bytes(residue, exponent_);
  bytes += crc_of(bytes);
  store::publish_text(folder_ / name, bytes);
}

std::optional<mpz_class> ResidueFiles::read_file(std::filesystem::path const& file) const {
  std::size_t const size = mersenne::residue_size(exponent_);
  std::string bytes(size + kCrcDigits, '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  std::string_view const residue(bytes.data(), size);
  if (!bytes.ends_with(crc_of(residue))) return std::nullopt;
  return mersenne::from_bytes(residue);
}

std::optional<mpz_class> ResidueFiles::read(std::string const& name) const {
  std::filesystem::path const file = folder_ / name;
  std::optional<mpz_class> residue = read_file(file);
  if (!residue) {
    cluster::log_warning(fmt::format("the saved residue {} is {}", file.string(),
                                     exists(file) ? "damaged" : "missing"));
  }
  return residue;
}

std::vector<std::filesystem::path> ResidueFiles::files() const {
  std::vector<std::filesystem::path> files;
  std::error_code absent;
  for (auto const& entry : std::filesystem::directory_iterator(folder_, absent)) {
    if (!entry.path().has_extension()) files.push_back(entry.path());
  }
  return files;
}

// A live run may remove it meanwhile.
bool ResidueFiles::is_damaged(std::filesystem::path const& file) const {
  return !read_file(file) && exists(file);
}

void ResidueFiles::remove(std::string const& name) const {
  std::filesystem::remove(folder_ / name);
  std::error_code unless_empty;
  std::filesystem::remove(folder_, unless_empty);
}

void ResidueFiles::remove() const { std::filesystem::remove_all(folder_); }

}  // namespace cyclotome::workloads::mersenne_job
