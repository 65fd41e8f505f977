#include "store/bulk.hpp"

#include <fmt/format.h>

#include <numeric>

#include "store/digest.hpp"
#include "store/files.hpp"
#include "store/hdf5.hpp"

namespace cyclotome::store {
namespace {

using hdf5::checked;
using hdf5::Handle;

Handle type_of(BulkDataset const& dataset) {
  if (dataset.type == BulkDataset::Type::text) return hdf5::text_type(dataset.row_shape.at(0));
  return H5Tcopy(dataset.type == BulkDataset::Type::byte ? H5T_NATIVE_UINT8 : H5T_NATIVE_UINT64);
}

std::vector<hsize_t> dimensions(BulkDataset const& dataset, std::uint64_t rows) {
  std::vector<hsize_t> sizes{rows};
  if (dataset.type != BulkDataset::Type::text)
    sizes.insert(sizes.end(), dataset.row_shape.begin(), dataset.row_shape.end());
  return sizes;
}

Handle space_of(std::vector<hsize_t> const& sizes) {
  return H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr);
}

void select_rows(hid_t space, std::uint64_t first_row, std::vector<hsize_t> const& sizes) {
  std::vector<hsize_t> start(sizes.size());
  start[0] = first_row;
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, sizes.data(), nullptr));
}

Handle create(hid_t file, BulkDataset const& dataset, std::uint64_t rows, hid_t properties) {
  Handle const links = H5Pcreate(H5P_LINK_CREATE);
  checked(H5Pset_create_intermediate_group(links, 1));
  return H5Dcreate(file, dataset.name.c_str(), type_of(dataset),
                   space_of(dimensions(dataset, rows)), links, properties, H5P_DEFAULT);
}

std::size_t product(std::vector<std::uint64_t> const& sizes, std::size_t first, std::size_t unit) {
  return std::accumulate(sizes.begin() + first, sizes.end(), unit, std::multiplies<>());
}

}  // namespace

std::size_t BulkDataset::row_bytes() const {
  return product(row_shape, 0, type == Type::integer ? 8 : 1);
}

std::filesystem::path part_name(std::uint64_t first_row) {
  return fmt::format("parts/{:012}.h5", first_row);
}

std::string write_part(std::filesystem::path const& output, std::uint64_t first_row,
                       std::uint64_t rows, std::vector<BulkDataset> const& datasets,
                       std::map<std::string, Bytes> const& contents) try {
  std::filesystem::path const path = output / part_name(first_row);
  std::filesystem::create_directories(path.parent_path());
  Sha256 digest;
  for (BulkDataset const& dataset : datasets)
    digest.add(
        std::as_bytes(std::span(contents.at(dataset.name)).first(rows * dataset.row_bytes())));
  publish(path, [&](std::filesystem::path const& temporary) {
    auto const lock = hdf5::lock();
    Handle file = hdf5::create(temporary);
    for (BulkDataset const& dataset : datasets) {
      Handle written = create(file, dataset, rows, H5P_DEFAULT);
      checked(H5Dwrite(written, type_of(dataset), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                       contents.at(dataset.name).data()));
      written.close();
    }
    file.close();
  });
  return digest.hex();
} catch (std::exception const& error) {
  throw std::runtime_error(
      fmt::format("cannot save {}: {}", (output / part_name(first_row)).string(), error.what()));
}

void write_index(std::int64_t file, Bulk const& bulk) {
  for (BulkDataset const& dataset : bulk.datasets) {
    Handle const properties = H5Pcreate(H5P_DATASET_CREATE);
    checked(H5Pset_fill_value(properties, type_of(dataset),
                              Bytes(dataset.row_bytes() + 8, dataset.fill).data()));
    Handle const whole = space_of(dimensions(dataset, bulk.rows));
    for (auto const& [first_row, rows] : bulk.parts) {
      select_rows(whole, first_row, dimensions(dataset, rows));
      checked(H5Pset_virtual(properties, whole, part_name(first_row).c_str(), dataset.name.c_str(),
                             space_of(dimensions(dataset, rows))));
    }
    create(file, dataset, bulk.rows, properties).close();
  }
}

struct RowReader::Handles {
  Handle file;
  Handle dataset;
  Handle type;
};

RowReader::RowReader(std::filesystem::path const& path, std::string const& dataset) {
  auto const lock = hdf5::lock();
  if (!exists(path, dataset)) throw std::runtime_error("it has no dataset " + dataset);
  Handle file = hdf5::open(path);
  Handle data = H5Dopen(file, dataset.c_str(), H5P_DEFAULT);
  Handle type = H5Tget_native_type(Handle(H5Dget_type(data)), H5T_DIR_ASCEND);
  Handle const space = H5Dget_space(data);
  std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space)));
  H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
  bool const is_text = H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0;
  if (sizes.empty() || (H5Tget_class(type) != H5T_INTEGER && !is_text))
    throw std::runtime_error(dataset + " is not an array of integers");
  shape_.assign(sizes.begin(), sizes.end());
  element_bytes_ = H5Tget_size(type);
  handles_ = std::make_unique<Handles>(Handles{std::move(file), std::move(data), std::move(type)});
}

RowReader::~RowReader() {
  auto const lock = hdf5::lock();
  handles_.reset();
}

bool RowReader::exists(std::filesystem::path const& path, std::string const& dataset) {
  auto const lock = hdf5::lock();
  return H5Lexists(hdf5::open(path), dataset.c_str(), H5P_DEFAULT) > 0;
}

std::size_t RowReader::row_bytes() const { return product(shape_, 1, element_bytes_); }

Bytes RowReader::read(std::uint64_t first_row, std::uint64_t rows) const {
  auto const lock = hdf5::lock();
  std::vector<hsize_t> sizes(shape_.begin(), shape_.end());
  sizes[0] = rows;
  Handle const selected = H5Dget_space(handles_->dataset);
  select_rows(selected, first_row, sizes);
  Bytes bytes(rows * row_bytes());
  if (!bytes.empty())
    checked(H5Dread(handles_->dataset, handles_->type, space_of(sizes), selected, H5P_DEFAULT,
                    bytes.data()));
  return bytes;
}

}  // namespace cyclotome::store
