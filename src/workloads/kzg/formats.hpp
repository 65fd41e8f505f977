// The readers behind `open_input`. Each throws std::runtime_error for a file that it cannot read.
#pragma once

#include <fstream>

#include "workloads/kzg/input.hpp"

namespace cyclotome::workloads::kzg_job {

inline constexpr std::size_t kSidecarBytes = 131928;

/// A stretch of a file.
struct Extent {
  u64 offset;
  u64 size;
};

class ByteFile {
 public:
  explicit ByteFile(std::string const& path);

  [[nodiscard]] u64 size() const { return size_; }
  std::istream& stream() { return stream_; }
  /// Needs them all to be there.
  void read(u64 offset, std::span<std::uint8_t> bytes);
  std::string text(Extent extent);

 private:
  std::string path_;
  std::ifstream stream_;
  u64 size_;
};

std::unique_ptr<InputFile> open_raw_blobs(std::string const& path);
std::unique_ptr<InputFile> open_ssz_sidecars(std::string const& path);
std::unique_ptr<InputFile> open_hex_blobs(std::string const& path);
std::unique_ptr<InputFile> open_beacon_json(std::string const& path, InputKind kind);
std::unique_ptr<InputFile> open_hdf5(std::string const& path, InputOptions const& options);

}  // namespace cyclotome::workloads::kzg_job
