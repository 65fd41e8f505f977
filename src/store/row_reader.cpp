#include "store/row_reader.hpp"

#include <numeric>

#include "store/hdf5.hpp"

namespace cyclotome::store {

using hdf5::checked;
using hdf5::Handle;

bool is_hdf5(std::filesystem::path const& path) {
  auto const lock = hdf5::lock();
  return H5Fis_hdf5(path.c_str()) > 0;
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
  if (!is_text)
    kind_ = H5Tget_sign(type) == H5T_SGN_NONE ? Kind::unsigned_integer : Kind::signed_integer;
  shape_.assign_range(sizes);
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

std::size_t RowReader::row_bytes() const {
  return std::accumulate(shape_.begin() + 1, shape_.end(), element_bytes_, std::multiplies<>());
}

Bytes RowReader::read(std::uint64_t first_row, std::uint64_t rows) const {
  auto const lock = hdf5::lock();
  std::vector<hsize_t> sizes(shape_.begin(), shape_.end());
  sizes[0] = rows;
  Handle const selected = H5Dget_space(handles_->dataset);
  hdf5::select_rows(selected, first_row, sizes);
  Bytes bytes(rows * row_bytes());
  if (!bytes.empty())
    checked(H5Dread(handles_->dataset, handles_->type, hdf5::space_of(sizes), selected, H5P_DEFAULT,
                    bytes.data()));
  return bytes;
}

}  // namespace cyclotome::store
