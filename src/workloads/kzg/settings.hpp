// What a `job: kzg` deck asks for.
#pragma once

#include <set>

#include "deck/value.hpp"
#include "workloads/kzg/input.hpp"
#include "workloads/rows/input.hpp"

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
  u64 name_width = 1;  ///< of the longest file name

  [[nodiscard]] std::vector<store::BulkDataset> datasets() const;
  /// Throws InputError.
  [[nodiscard]] kzg::SetupPoints load_setup() const;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, recipe, setup_file, secret, is_mainnet, skips_invalid,
                                   checks_output, name_width)

struct Assignment {
  Settings settings;
  rows::Input input;

  static Assignment read(deck::Value const& root, store::Results const* earlier);
};

}  // namespace cyclotome::workloads::kzg_job
