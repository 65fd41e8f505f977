// What a deck of `job: ntt` asks for.
#pragma once

#include "cyclotome/ntt/transformer.hpp"
#include "deck/value.hpp"
#include "workloads/numbers/polynomials.hpp"
#include "workloads/rows/input.hpp"

namespace cyclotome::workloads::ntt_job {

// In the order of the library's enumerations.
inline deck::Names const kOperations{"forward", "inverse", "convolve", "square", "bit_reverse"};
inline deck::Names const kOrders{"natural", "bit_reversed"};
inline deck::Names const kWraps{"cyclic", "negacyclic"};
inline deck::Names const kBackends{"staged", "reference"};

struct Source {
  enum class Kind { none, file, values, random };

  Kind kind = Kind::none;
  std::string name;  ///< the file, or the key
  std::string dataset;
  std::vector<u64> values;
  u64 seed = 0;
  u64 count = 0;
  u64 length = 0;

  [[nodiscard]] std::unique_ptr<numbers::Polynomials> open(ntt::Task const& task) const;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, kind, name, dataset, values, seed, count, length)

struct Settings {
  ntt::Task task;
  Source input;
  Source other;  ///< of one row for all, or one for each
};
void to_json(nlohmann::json& json, Settings const& settings);
void from_json(nlohmann::json const& json, Settings& settings);

struct Assignment {
  Settings settings;
  rows::Input input;

  static Assignment read(deck::Value const& root, store::Results const* earlier);
};

rows::Reader make_reader(nlohmann::json const& settings);

}  // namespace cyclotome::workloads::ntt_job
