// Checked transforms from the host's memory to the host's memory, for any field. No Kokkos is here.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "cyclotome/ntt/domain.hpp"

namespace cyclotome::ntt {

enum class Operation { forward, inverse, convolve, square, bit_reverse };

struct Task {
  mpz_class modulus;
  bool on_points = false;  ///< of BLS12-381's G1, in place of numbers
  u64 length = 1;
  mpz_class generator;
  Operation operation = Operation::forward;
  Order order = Order::natural;
  bool is_negacyclic = false;
  mpz_class coset = 1;
  Backend backend = Backend::staged;
  bool checks_output = true;
  /// Spoils one value in so many attempts, to test that check.
  int injected_faults = 0;

  /// Throws std::invalid_argument if there is none. `bit_reverse` needs none.
  [[nodiscard]] Domain domain() const;
  /// A number is the fewest little-endian 64-bit limbs that hold the modulus; a point is
  /// compressed.
  [[nodiscard]] std::size_t element_bytes() const;
  [[nodiscard]] double device_bytes() const;
};

/// An element that is not a point of G1.
struct BadElement : std::invalid_argument {
  BadElement(u64 place, std::string const& cause) : std::invalid_argument(cause), index(place) {}
  u64 index;
};

class Transformer {
 public:
  Transformer() = default;
  Transformer(Transformer const&) = delete;
  Transformer& operator=(Transformer const&) = delete;
  virtual ~Transformer() = default;

  /// Takes whole rows of numbers below the modulus, and `other` for `convolve` only. Work that
  /// fails its check is redone; the third failure throws std::runtime_error. Returns the failures.
  virtual int run(std::span<std::uint8_t const> input, std::span<std::uint8_t const> other,
                  std::span<std::uint8_t> output) = 0;

  /// For timing. Sends the rows to the device, and gives a function that applies the operation to
  /// them there so many times, unchecked, and waits.
  virtual std::function<void(u64)> workout(std::span<std::uint8_t const> input) = 0;
};

std::unique_ptr<Transformer> make_transformer(Task const& task);

}  // namespace cyclotome::ntt
