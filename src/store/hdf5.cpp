#include "store/hdf5.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "store/files.hpp"

namespace cyclotome::store::hdf5 {
namespace {

Handle file_access() {
  Handle access = H5Pcreate(H5P_FILE_ACCESS);
  checked(H5Pset_file_locking(access, false, true));
  return access;
}

void write_scalar_attribute(hid_t object, char const* name, hid_t type, void const* value) {
  Handle const space = H5Screate(H5S_SCALAR);
  checked(H5Awrite(Handle(H5Acreate(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT)), type,
                   value));
}

Handle scalar_attribute(hid_t object, char const* name) {
  Handle attribute = H5Aopen(object, name, H5P_DEFAULT);
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw std::runtime_error(std::string(name) + " is not a single value");
  }
  return attribute;
}

void write_dataset(hid_t group, std::string const& name, hid_t type, Handle const& space,
                   void const* values) {
  Handle dataset =
      H5Dcreate(group, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  if (H5Sget_simple_extent_npoints(space) > 0)
    checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  dataset.close();
}

template <class T>
std::vector<T> read_all(hid_t dataset, hid_t type, std::size_t per_element = 1) {
  std::vector<T> values(checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))) *
                        per_element);
  if (!values.empty())
    checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

herr_t append_name(hid_t /*group*/, char const* name, H5L_info_t const* /*info*/, void* list) {
  static_cast<std::vector<std::string>*>(list)->emplace_back(name);
  return 0;
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock() {
  static std::recursive_mutex mutex;
  std::unique_lock held(mutex);
  // A file that could not be closed, as on a full disk, would crash HDF5's clean-up at exit.
  H5dont_atexit();
  // Each thread has its own setting.
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  return held;
}

Handle text_type(std::size_t size) {
  Handle type = H5Tcopy(H5T_C_S1);
  checked(H5Tset_size(type, size));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  return type;
}

Handle space_of(std::vector<hsize_t> const& sizes) {
  return H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr);
}

void select_rows(hid_t space, std::uint64_t first_row, std::vector<hsize_t> const& sizes) {
  std::vector<hsize_t> start(sizes.size());
  start[0] = first_row;
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, sizes.data(), nullptr));
}

hid_t checked(hid_t status) {
  if (status >= 0) return status;
  std::string message = "HDF5 failed";
  auto const keep_innermost = [](unsigned depth, H5E_error2_t const* error, void* kept) -> herr_t {
    if (depth == 0) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &message);
  std::erase(message, '\n');
  // The system's own words, such as "No space left on device", lie among a dozen numbers.
  constexpr std::string_view kCause = "error message = '";
  if (std::size_t const at = message.find(kCause); at != std::string::npos) {
    message.erase(0, at + kCause.size());
    message = message.substr(0, message.find('\''));
  }
  throw std::runtime_error(message);
}

Handle create(std::filesystem::path const& path) {
  return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, file_access());
}
Handle open(std::filesystem::path const& path) {
  Handle const access = file_access();
  return H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
}

Handle open_versioned(std::filesystem::path const& path, std::uint64_t known) {
  Handle file = open(path);
  if (std::uint64_t const version = integer_attribute(file, "format_version"); version > known) {
    throw LaterFormat(path.string() + " has format " + std::to_string(version) +
                      ", which needs a later cyclotome");
  }
  return file;
}

std::vector<std::string> members(hid_t group) {
  std::vector<std::string> names;
  checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, append_name, &names));
  return names;
}

std::vector<std::string> datasets(std::filesystem::path const& path) {
  auto const held = lock();
  Handle const file = open(path);
  std::vector<std::string> names;
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, append_name, &names));
  std::erase_if(names, [&](std::string const& name) {
    return H5Iget_type(Handle(H5Oopen(file, name.c_str(), H5P_DEFAULT))) != H5I_DATASET;
  });
  return names;
}

// Of variable length, since h5py gives only those attributes as `str`.
void write_attribute(hid_t object, char const* name, std::string const& text) {
  char const* const pointer = text.c_str();
  write_scalar_attribute(object, name, text_type(H5T_VARIABLE), static_cast<void const*>(&pointer));
}

void write_attribute(hid_t object, char const* name, std::uint64_t number) {
  write_scalar_attribute(object, name, H5T_NATIVE_UINT64, &number);
}

std::string text_attribute(hid_t object, char const* name) {
  char* pointer = nullptr;
  checked(H5Aread(scalar_attribute(object, name), text_type(H5T_VARIABLE),
                  static_cast<void*>(&pointer)));
  std::string text = pointer == nullptr ? "" : pointer;
  H5free_memory(pointer);
  return text;
}

std::uint64_t integer_attribute(hid_t object, char const* name) {
  std::uint64_t number = 0;
  checked(H5Aread(scalar_attribute(object, name), H5T_NATIVE_UINT64, &number));
  return number;
}

void write_text(hid_t group, char const* name, std::string const& text) {
  write_dataset(group, name, text_type(std::max<std::size_t>(text.size(), 1)),
                H5Screate(H5S_SCALAR), text.c_str());
}

std::string read_text(hid_t group, char const* name) {
  return std::get<Texts>(read_column(group, name)).at(0);
}

void write_column(hid_t group, std::string const& name, Column const& column) {
  hsize_t const rows = std::visit([](auto const& values) { return values.size(); }, column);
  Handle const space = H5Screate_simple(1, &rows, nullptr);
  if (auto const* const integers = std::get_if<Integers>(&column)) {
    write_dataset(group, name, H5T_NATIVE_UINT64, space, integers->data());
  } else if (auto const* const reals = std::get_if<Reals>(&column)) {
    write_dataset(group, name, H5T_NATIVE_DOUBLE, space, reals->data());
  } else {
    auto const& texts = std::get<Texts>(column);
    std::size_t width = 1;
    for (std::string const& text : texts) width = std::max(width, text.size());
    std::string padded(rows * width, '\0');
    for (std::size_t row = 0; row < rows; ++row) texts[row].copy(&padded[row * width], width);
    write_dataset(group, name, text_type(width), space, padded.data());
  }
}

Column read_column(hid_t group, std::string const& name) {
  Handle const dataset = H5Dopen(group, name.c_str(), H5P_DEFAULT);
  Handle const type = H5Dget_type(dataset);
  if (H5Tget_class(type) == H5T_INTEGER) return read_all<std::uint64_t>(dataset, H5T_NATIVE_UINT64);
  if (H5Tget_class(type) == H5T_FLOAT) return read_all<double>(dataset, H5T_NATIVE_DOUBLE);
  std::size_t const width = H5Tget_size(type);
  std::vector<char> const padded = read_all<char>(dataset, text_type(width), width);
  Texts texts;
  for (std::size_t at = 0; at < padded.size(); at += width)
    texts.emplace_back(&padded[at], strnlen(&padded[at], width));
  return texts;
}

}  // namespace cyclotome::store::hdf5
