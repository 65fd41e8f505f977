#include "store/results.hpp"

#include <fmt/format.h>

#include "store/digest.hpp"
#include "store/files.hpp"
#include "store/hdf5.hpp"

namespace cyclotome::store {
namespace {

std::string digest_of(Table const& table) {
  Sha256 digest;
  for (auto const& [name, column] : table) {
    digest.add_text(name);
    std::visit(
        [&]<class Values>(Values const& values) {
          if constexpr (std::is_same_v<Values, Texts>) {
            for (std::string const& text : values) digest.add_text(text);
          } else {
            digest.add(std::as_bytes(std::span(values)));
          }
        },
        column);
  }
  return digest.hex();
}

void write(Results const& results, std::filesystem::path const& path) {
  auto const lock = hdf5::lock();
  hdf5::Handle file = hdf5::create(path);
  hdf5::write_attribute(file, "format_version", kFormatVersion);
  hdf5::write_attribute(file, "program_version", results.program_version);
  hdf5::write_attribute(file, "job", results.job);
  hdf5::write_attribute(file, "input_sha256", results.input_digest);
  hdf5::write_attribute(file, "complete", static_cast<std::uint64_t>(results.complete));
  hdf5::write_text(file, "deck", results.deck);
  for (auto const& [name, table] : results.tables) {
    hdf5::Handle const group = H5Gcreate(file, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    hdf5::write_attribute(group, "sha256", digest_of(table));
    for (auto const& [column_name, column] : table) hdf5::write_column(group, column_name, column);
  }
  for (auto const& [name, text] : results.notes) hdf5::write_attribute(file, name.c_str(), text);
  write_index(file, results.bulk);
  file.close();
}

Results read(std::filesystem::path const& path) {
  auto const lock = hdf5::lock();
  hdf5::Handle const file = hdf5::open(path);
  if (std::uint64_t const version = hdf5::integer_attribute(file, "format_version");
      version > kFormatVersion) {
    throw std::runtime_error(fmt::format("its format, {}, needs a later cyclotome", version));
  }
  Results results{hdf5::text_attribute(file, "program_version"),
                  hdf5::text_attribute(file, "job"),
                  hdf5::read_text(file, "deck"),
                  hdf5::text_attribute(file, "input_sha256"),
                  hdf5::integer_attribute(file, "complete") != 0,
                  {}};
  for (std::string const& name : hdf5::members(file)) {
    hdf5::Handle const group = H5Oopen(file, name.c_str(), H5P_DEFAULT);
    // A group without a digest holds bulk datasets.
    if (H5Iget_type(group) != H5I_GROUP || H5Aexists(group, "sha256") <= 0) continue;
    Table& table = results.tables[name];
    for (std::string const& column : hdf5::members(group))
      table[column] = hdf5::read_column(group, column);
    if (digest_of(table) != hdf5::text_attribute(group, "sha256")) {
      throw std::runtime_error(
          fmt::format("/{} has been altered: it differs from its digest", name));
    }
  }
  return results;
}

}  // namespace

std::filesystem::path results_path(std::filesystem::path const& output) {
  return output / "results.h5";
}

void save(Results const& results, std::filesystem::path const& output) try {
  publish(results_path(output), [&](std::filesystem::path const& path) { write(results, path); });
} catch (std::exception const& error) {
  throw std::runtime_error(
      fmt::format("cannot save {}: {}", results_path(output).string(), error.what()));
}

Results load(std::filesystem::path const& output) try {
  return read(results_path(output));
} catch (std::exception const& error) {
  throw std::runtime_error(
      fmt::format("cannot read {}: {}", results_path(output).string(), error.what()));
}

}  // namespace cyclotome::store
