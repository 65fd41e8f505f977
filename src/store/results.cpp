#include "store/results.hpp"

#include <fmt/format.h>

#include "store/digest.hpp"
#include "store/files.hpp"
#include "store/hdf5.hpp"

namespace cyclotome::store {
namespace {

void write_results(Results const& results, std::filesystem::path const& path) {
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

Results read_results(std::filesystem::path const& path) try {
  auto const lock = hdf5::lock();
  hdf5::Handle const file = hdf5::open_versioned(path, kFormatVersion);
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
} catch (LaterFormat const&) {
  throw;
} catch (std::exception const& error) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", path.string(), error.what()));
}

std::filesystem::path spare_path(std::filesystem::path const& output) {
  return checkpoint_folder(output) / "results.spare";
}

}  // namespace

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

std::filesystem::path results_path(std::filesystem::path const& output) {
  return output / "results.h5";
}

void save(Results const& results, std::filesystem::path const& output) {
  using Path = std::filesystem::path;
  publish(results_path(output), [&](Path const& path) {
    write_results(results, path);
    if (!results.complete) return;
    std::filesystem::remove(spare_path(output));
    std::filesystem::remove(unpublished(spare_path(output)));
  });
  if (results.complete) return;
  publish(spare_path(output), [&](Path const& path) {
    copy_file(results_path(output), path, std::filesystem::copy_options::overwrite_existing);
  });
}

Results load(std::filesystem::path const& output) { return read_results(results_path(output)); }

Results load_or_spare(std::filesystem::path const& output, DamageListener const& on_damage) try {
  return load(output);
} catch (LaterFormat const&) {
  throw;
} catch (std::runtime_error const& error) {
  if (!std::filesystem::exists(spare_path(output))) throw;
  Results spare = read_results(spare_path(output));
  on_damage(fmt::format("{}; using {}", error.what(), spare_path(output).string()));
  return spare;
}

}  // namespace cyclotome::store
