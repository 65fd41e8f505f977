#include "store/bulk.hpp"

#include <algorithm>

#include "store/digest.hpp"
#include "store/files.hpp"
#include "store/hdf5.hpp"

namespace cyclotome::store {
namespace {

using hdf5::checked;
using hdf5::Handle;
using hdf5::select_rows;
using hdf5::space_of;

Handle type_of(BulkDataset const& dataset) {
  if (dataset.type == BulkDataset::Type::text) return hdf5::text_type(dataset.row_shape.at(0));
  return H5Tcopy(dataset.type == BulkDataset::Type::byte ? H5T_NATIVE_UINT8 : H5T_NATIVE_UINT64);
}

std::vector<hsize_t> dimensions(BulkDataset const& dataset, std::uint64_t rows) {
  std::vector<hsize_t> sizes{rows};
  if (dataset.type != BulkDataset::Type::text) sizes.append_range(dataset.row_shape);
  return sizes;
}

Handle create(hid_t file, BulkDataset const& dataset, hid_t space, hid_t properties) {
  Handle const links = H5Pcreate(H5P_LINK_CREATE);
  checked(H5Pset_create_intermediate_group(links, 1));
  return H5Dcreate(file, dataset.name.c_str(), type_of(dataset), space, links, properties,
                   H5P_DEFAULT);
}

/// Its chunks are about as large as the first rows, within bounds, so a small part stays small.
Handle create_growing(hid_t file, BulkDataset const& dataset, std::uint64_t first_rows) {
  std::vector<hsize_t> const limits = dimensions(dataset, H5S_UNLIMITED);
  std::vector<hsize_t> chunk = limits;
  hsize_t room = std::clamp<hsize_t>(first_rows * dataset.row_bytes(), 1 << 12, 1 << 22) /
                 H5Tget_size(type_of(dataset));
  for (std::size_t axis = chunk.size(); axis-- > 0; room /= chunk[axis])
    chunk[axis] = std::clamp<hsize_t>(room, 1, limits[axis]);
  auto const rank = static_cast<int>(chunk.size());
  Handle const properties = H5Pcreate(H5P_DATASET_CREATE);
  checked(H5Pset_chunk(properties, rank, chunk.data()));
  return create(file, dataset,
                Handle(H5Screate_simple(rank, dimensions(dataset, 0).data(), limits.data())),
                properties);
}

std::string joined_digest(std::map<std::string, Sha256>& by_dataset) {
  Sha256 digest;
  for (auto& [name, bytes] : by_dataset) digest.add_text(name).add_text(bytes.hex());
  return digest.hex();
}

}  // namespace

std::size_t BulkDataset::row_bytes() const {
  return std::ranges::fold_left(row_shape, std::size_t{type == Type::integer ? 8U : 1U},
                                std::multiplies<>());
}

struct PartWriter::File {
  Handle handle;
  std::map<std::string, Handle> datasets{};
  std::map<std::string, Sha256> digests{};
};

PartWriter::PartWriter(std::filesystem::path path, std::vector<BulkDataset> datasets)
    : path_(std::move(path)), datasets_(std::move(datasets)) {}

PartWriter::~PartWriter() {
  auto const lock = hdf5::lock();
  file_.reset();
  std::error_code ignored;
  std::filesystem::remove(unpublished(path_), ignored);
}

void PartWriter::append(std::uint64_t rows, std::map<std::string, Bytes> const& contents) try {
  if (!file_) {
    std::filesystem::create_directories(path_.parent_path());
    auto const lock = hdf5::lock();
    file_ = std::make_unique<File>(File{hdf5::create(unpublished(path_))});
    for (BulkDataset const& dataset : datasets_)
      file_->datasets.emplace(dataset.name, create_growing(file_->handle, dataset, rows));
  }
  for (BulkDataset const& dataset : datasets_) {
    std::span const bytes = contents.at(dataset.name);
    if (bytes.size() < rows * dataset.row_bytes())
      throw std::logic_error(dataset.name + " has too few rows");
    file_->digests[dataset.name].add(std::as_bytes(bytes.first(rows * dataset.row_bytes())));
    auto const lock = hdf5::lock();
    hid_t const target = file_->datasets.at(dataset.name);
    checked(H5Dset_extent(target, dimensions(dataset, rows_ + rows).data()));
    Handle const place = H5Dget_space(target);
    select_rows(place, rows_, dimensions(dataset, rows));
    checked(H5Dwrite(target, type_of(dataset), space_of(dimensions(dataset, rows)), place,
                     H5P_DEFAULT, bytes.data()));
  }
  rows_ += rows;
} catch (std::exception const& error) {
  throw cannot_save(path_, error);
}

std::string PartWriter::seal() {
  publish(path_, [&](std::filesystem::path const& /*temporary*/) {
    auto const lock = hdf5::lock();
    for (auto& [name, dataset] : file_->datasets) dataset.close();
    file_->handle.close();
  });
  return joined_digest(file_->digests);
}

std::string part_digest(std::filesystem::path const& path) {
  constexpr std::size_t kBlockBytes = 1 << 24;
  std::map<std::string, Sha256> digests;
  for (std::string const& name : hdf5::datasets(path)) {
    RowReader const reader(path, name);
    std::uint64_t const rows = reader.shape()[0];
    std::uint64_t const block = 1 + kBlockBytes / std::max<std::size_t>(reader.row_bytes(), 1);
    for (std::uint64_t row = 0; row < rows; row += block) {
      Bytes const bytes = reader.read(row, std::min(block, rows - row));
      digests[name].add(std::as_bytes(std::span(bytes)));
    }
  }
  return joined_digest(digests);
}

void write_index(std::int64_t file, Bulk const& bulk) {
  for (BulkDataset const& dataset : bulk.datasets) {
    Handle const properties = H5Pcreate(H5P_DATASET_CREATE);
    Handle const type = type_of(dataset);
    checked(H5Pset_fill_value(properties, type, Bytes(H5Tget_size(type), dataset.fill).data()));
    Handle const whole = space_of(dimensions(dataset, bulk.rows));
    for (Extent const& extent : bulk.extents) {
      Handle const source = space_of(dimensions(dataset, extent.offset + extent.rows));
      select_rows(source, extent.offset, dimensions(dataset, extent.rows));
      select_rows(whole, extent.first_row, dimensions(dataset, extent.rows));
      checked(H5Pset_virtual(properties, whole, extent.part.c_str(), dataset.name.c_str(), source));
    }
    create(file, dataset, space_of(dimensions(dataset, bulk.rows)), properties).close();
  }
}

}  // namespace cyclotome::store
