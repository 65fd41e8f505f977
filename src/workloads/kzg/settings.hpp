// What a `job: kzg` deck asks for.
#pragma once

#include <set>

#include "deck/value.hpp"
#include "store/bulk.hpp"
#include "workloads/kzg/input.hpp"

namespace cyclotome::kzg {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fk20Shape, coefficients, cell_size, generator)
}

namespace cyclotome::workloads::kzg_job {

/// The part that decides each row's results.
struct Recipe {
  InputOptions input;
  kzg::Fk20Shape shape = kzg::kEip7594Shape;
  kzg::Order order = kzg::Order::bit_reversed;
  std::set<std::string> compute;
  std::vector<kzg::Scalar> points;
  std::string setup_digest;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, input, shape, order, compute, points, setup_digest)

/// The part that every rank needs.
struct Settings {
  Recipe recipe;
  std::string setup_file;  ///< or empty, with the secret given
  kzg::Scalar secret{};
  bool is_mainnet = false;
  bool skips_invalid = false;
  bool checks_output = true;
  std::string output;
  u64 rows = 0;
  u64 name_width = 1;  ///< of the longest file name

  [[nodiscard]] std::vector<store::BulkDataset> datasets() const;
  /// Throws InputError.
  [[nodiscard]] kzg::SetupPoints load_setup() const;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, recipe, setup_file, secret, is_mainnet, skips_invalid,
                                   checks_output, output, rows, name_width)

struct Source {
  std::string path;
  u64 first_row;
  u64 rows;
};

struct Assignment {
  Settings settings;
  std::vector<Source> sources;  ///< in the order of their rows; none is empty

  static Assignment read(deck::Value const& root);
};

}  // namespace cyclotome::workloads::kzg_job
