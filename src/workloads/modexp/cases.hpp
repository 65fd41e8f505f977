// Bases, exponents and moduli, from a table, from HDF5 or at random, in bounded memory.
#pragma once

#include <nlohmann/json.hpp>

#include "cyclotome/modexp/exponentiator.hpp"
#include "deck/value.hpp"

namespace cyclotome::workloads::modexp_job {

inline deck::Names const kColumns{"base", "exponent", "modulus"};

struct CaseSource {
  std::string path;  ///< empty if the rows are random
  /// For each column, the limbs of the deck's value for it, or none if the source gives it.
  std::array<std::vector<u64>, 3> constants;
  u64 count = 0;  ///< of random rows
  u64 bits = 0;
  u64 exponent_bits = 0;
  u64 seed = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseSource, path, constants, count, bits, exponent_bits, seed)

/// Every failure is an InputError that names the place.
class Cases {
 public:
  Cases() = default;
  Cases(Cases const&) = delete;
  Cases& operator=(Cases const&) = delete;
  virtual ~Cases() = default;

  /// Puts up to `count` rows in the columns that the source gives, and tells how many there were.
  /// Text is quickest read in order.
  virtual u64 read(u64 first_row, u64 count, modexp::Operands& operands) = 0;
};

std::unique_ptr<Cases> open_cases(CaseSource const& source);

/// Gives each row so many limbs. Those that are dropped must be 0.
void set_limbs(modexp::HostNumbers& numbers, std::size_t limbs);

}  // namespace cyclotome::workloads::modexp_job
