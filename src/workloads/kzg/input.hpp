// Files of blobs, cells or polynomials. Each is read a row at a time, by whichever rank needs it.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "cyclotome/kzg/types.hpp"

namespace cyclotome::workloads::kzg_job {

inline constexpr std::size_t kBlobBytes = sizeof(kzg::Scalar) * kzg::kBlobScalars;
inline constexpr std::size_t kCellBytes = sizeof(kzg::Scalar) * kzg::kCellScalars;

enum class InputKind { blobs, cells, polynomials };

/// How a deck says that its files are to be read.
struct InputOptions {
  InputKind kind = InputKind::blobs;
  std::string format;    ///< found from the content, if empty
  std::string dataset;   ///< in HDF5
  u64 random_count = 0;  ///< in place of any file
  u64 random_length = 0;
  u64 random_seed = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputOptions, kind, format, dataset, random_count, random_length,
                                   random_seed)

struct Origin {
  static constexpr u64 kUnknown = ~u64{0};
  u64 slot = kUnknown;
  u64 index = kUnknown;
};

struct Item {
  std::vector<kzg::Scalar> scalars;
  std::optional<kzg::Point> commitment{};  ///< the file's own
  // For cells, in the file's order.
  std::vector<u64> indices{};
  std::vector<kzg::Point> proofs{};
};

class InputFile {
 public:
  InputFile() = default;
  InputFile(InputFile const&) = delete;
  InputFile& operator=(InputFile const&) = delete;
  virtual ~InputFile() = default;

  [[nodiscard]] virtual u64 size() const = 0;
  virtual Origin origin(u64 /*row*/) { return {}; }
  /// Throws std::invalid_argument with the reason, if this row alone is malformed.
  virtual Item read(u64 row) = 0;
};

/// Throws InputError, naming the file, if it cannot be read as a whole.
std::unique_ptr<InputFile> open_input(std::string const& path, InputOptions const& options);

}  // namespace cyclotome::workloads::kzg_job
