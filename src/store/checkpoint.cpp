#include "store/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "store/digest.hpp"
#include "store/files.hpp"
#include "store/hdf5.hpp"

namespace cyclotome::store {
namespace {

std::span<std::uint64_t const> limbs_of(mpz_class const& number) {
  return {mpz_limbs_read(number.get_mpz_t()), mpz_size(number.get_mpz_t())};
}

std::string checkpoint_digest(Checkpoint const& checkpoint) {
  Sha256 digest;
  for (auto const& [name, number] : checkpoint) {
    digest.add_text(name).add_text(std::to_string(limbs_of(number).size()));
    digest.add(std::as_bytes(limbs_of(number)));
  }
  return digest.hex();
}

void write_checkpoint(Checkpoint const& checkpoint, std::filesystem::path const& path) {
  std::string const digest = checkpoint_digest(checkpoint);
  auto const lock = hdf5::lock();
  hdf5::Handle file = hdf5::create(path);
  hdf5::write_attribute(file, "format_version", kCheckpointVersion);
  hdf5::write_attribute(file, "sha256", digest);
  for (auto const& [name, number] : checkpoint) {
    if (number < 0) throw std::logic_error(name + " is negative");
    hdf5::write_column(file, name, Integers(std::from_range, limbs_of(number)));
  }
  file.close();
}

}  // namespace

std::filesystem::path checkpoint_folder(std::filesystem::path const& output) {
  return output / "checkpoints";
}

std::vector<std::filesystem::path> latest_checkpoints(std::filesystem::path const& output) {
  std::vector<std::filesystem::path> paths;
  std::error_code absent;
  for (auto const& file : std::filesystem::directory_iterator(checkpoint_folder(output), absent)) {
    if (file.path().extension() == ".h5" && file.path().stem().extension() != ".previous")
      paths.push_back(file.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::string recorded_digest(std::filesystem::path const& path) try {
  auto const lock = hdf5::lock();
  return hdf5::text_attribute(hdf5::open(path), "sha256");
} catch (std::runtime_error const&) {
  return {};
}

Checkpoint read_checkpoint(std::filesystem::path const& path) {
  auto const lock = hdf5::lock();
  hdf5::Handle const file = hdf5::open_versioned(path, kCheckpointVersion);
  Checkpoint checkpoint;
  for (std::string const& name : hdf5::members(file)) {
    Integers const limbs = std::get<Integers>(hdf5::read_column(file, name));
    mpz_import(checkpoint[name].get_mpz_t(), limbs.size(), -1, sizeof(limbs[0]), 0, 0,
               limbs.data());
  }
  if (checkpoint_digest(checkpoint) != hdf5::text_attribute(file, "sha256"))
    throw std::runtime_error("it differs from its digest");
  return checkpoint;
}

CheckpointFiles::CheckpointFiles(std::filesystem::path const& output, std::string const& name)
    : latest_(checkpoint_folder(output) / (name + ".h5")),
      previous_(checkpoint_folder(output) / (name + ".previous.h5")) {}

void CheckpointFiles::save(Checkpoint const& checkpoint) const {
  publish(
      latest_, [&](std::filesystem::path const& path) { write_checkpoint(checkpoint, path); },
      previous_);
}

std::optional<Checkpoint> CheckpointFiles::load(DamageListener const& on_damage) const {
  for (std::filesystem::path const& path : {latest_, previous_}) {
    if (!std::filesystem::exists(path)) continue;
    try {
      return read_checkpoint(path);
    } catch (LaterFormat const&) {
      throw;
    } catch (std::exception const& error) {
      set_aside(path);
      on_damage(fmt::format("{} is damaged ({}); {}", path.string(), error.what(),
                            std::filesystem::exists(previous_) ? "using the one before it"
                                                               : "its unit starts again"));
    }
  }
  return std::nullopt;
}

void CheckpointFiles::remove() const {
  for (std::filesystem::path const& path : {previous_, unpublished(latest_), latest_})
    std::filesystem::remove(path);
}

}  // namespace cyclotome::store
