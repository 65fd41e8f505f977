// Checked powers from the host's memory to the host's memory. No Kokkos is here.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "cyclotome/field/integers.hpp"
#include "cyclotome/modexp/options.hpp"

namespace cyclotome::modexp {

/// Rows of little-endian limbs, end to end. One row stands for every row.
struct HostNumbers {
  std::vector<u64> words;
  std::size_t limbs = 1;

  [[nodiscard]] bool is_shared() const { return words.size() == limbs; }
  [[nodiscard]] std::span<u64 const> operator[](std::size_t row) const {
    return {&words[is_shared() ? 0 : row * limbs], limbs};
  }
};

/// Without the zeros at its top.
inline std::span<u64 const> significant(std::span<u64 const> number) {
  while (!number.empty() && number.back() == 0) number = number.first(number.size() - 1);
  return number;
}

enum Operand { kBase, kExponent, kModulus };
using Operands = std::array<HostNumbers, 3>;

class Exponentiator {
 public:
  /// `injected_faults` spoils the results of so many attempts, to test the check.
  explicit Exponentiator(Options const& options, bool checks_output = true,
                         int injected_faults = 0);
  Exponentiator(Exponentiator const&) = delete;
  Exponentiator& operator=(Exponentiator const&) = delete;
  ~Exponentiator();

  /// Fills each row of `results`, which has the moduli's limbs. No modulus may be 0. GMP recomputes
  /// a random sample; a difference redoes the work, and the third throws std::runtime_error.
  /// Returns the failures.
  int run(Operands const& operands, std::span<u64> results);

  /// For timing. Sends the rows to the device, and gives a function that takes their powers there
  /// so many times, and waits.
  std::function<void(u64)> workout(Operands const& operands, std::size_t rows);

  /// Roughly, for batches of at most so many rows, with these limbs in each operand.
  static double device_bytes(std::array<std::size_t, 3> const& limbs, std::size_t rows);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace cyclotome::modexp
