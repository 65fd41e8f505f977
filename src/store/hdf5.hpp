// A thin layer over HDF5's C interface: handles that close themselves, and errors that throw.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <mutex>
#include <utility>

#include "store/table.hpp"

namespace cyclotome::store::hdf5 {

/// HDF5 is not always built for threads, and a rank has several. Hold this around every use.
std::unique_lock<std::recursive_mutex> lock();

/// Throws std::runtime_error with HDF5's innermost message if `status` is negative.
hid_t checked(hid_t status);

class Handle {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): it wraps the results of calls
  Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor): goes into calls
  /// As the destructor, but reports what could not be written.
  void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

// Files are written once and never changed, so neither takes a lock, and no reader disturbs a run.
Handle create(std::filesystem::path const& path);
Handle open(std::filesystem::path const& path);
/// Throws LaterFormat if the file's `format_version` is above `known`.
Handle open_versioned(std::filesystem::path const& path, std::uint64_t known);

Handle text_type(std::size_t size);
Handle space_of(std::vector<hsize_t> const& sizes);
/// Selects a block of these sizes that starts at `first_row`.
void select_rows(hid_t space, std::uint64_t first_row, std::vector<hsize_t> const& sizes);

/// The names in a group, sorted.
std::vector<std::string> members(hid_t group);
/// Every dataset in a file, at any depth.
std::vector<std::string> datasets(std::filesystem::path const& path);

void write_attribute(hid_t object, char const* name, std::string const& text);
void write_attribute(hid_t object, char const* name, std::uint64_t number);
std::string text_attribute(hid_t object, char const* name);
std::uint64_t integer_attribute(hid_t object, char const* name);

void write_text(hid_t group, char const* name, std::string const& text);
std::string read_text(hid_t group, char const* name);

void write_column(hid_t group, std::string const& name, Column const& column);
Column read_column(hid_t group, std::string const& name);

}  // namespace cyclotome::store::hdf5
