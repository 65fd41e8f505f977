// Arithmetic modulo 2^p - 1, on residues that stay on the device.
//
// Operations are queued, and a run of products on one register is fused: each costs two passes
// over memory, with no fence or allocation.
#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <functional>
#include <future>
#include <memory>

#include "cyclotome/mersenne/shape.hpp"

namespace cyclotome::mersenne {

/// 2^p - 1
mpz_class mersenne_number(u32 exponent);
/// The value modulo 2^p - 1, in [0, 2^p - 1). Takes linear time for a product of two residues.
mpz_class folded(mpz_class value, u32 exponent);
/// Whether a positive number divides 2^p - 1, and is not all of it.
bool is_proper_divisor(mpz_class const& divisor, u32 exponent);

/// A residue on the host. Whichever thread first reads it turns it from digits into a number.
using Residue = std::shared_future<mpz_class>;
Residue as_residue(mpz_class value);

/// Names one of a squarer's residues. It comes to be when something is first written to it.
using Register = std::size_t;
/// Names a residue kept in transformed form, so that a product with it costs one squaring.
enum class Operand : std::size_t {};

/// Makes x^2 into multiplier * x^2 + addend * 2^bit, within the carry step.
struct Coda {
  int multiplier = 1;  ///< 1 to 3
  int addend = 0;      ///< -2 to 2
  u32 bit = 0;         ///< below p
};

class Squarer {
 public:
  Squarer() = default;
  Squarer(Squarer const&) = delete;
  Squarer& operator=(Squarer const&) = delete;
  virtual ~Squarer() = default;

  [[nodiscard]] virtual Transform transform() const = 0;
  /// The transform's words, or 0 for `direct`.
  [[nodiscard]] virtual int length() const = 0;
  /// How many products take some tens of milliseconds, or 1.
  [[nodiscard]] virtual u64 stride() const = 0;

  /// The host's half of `load`, which any thread may run. It gives the device's half.
  virtual std::function<void(Register)> stage(mpz_class const& value) = 0;
  /// Needs 0 <= value < 2^p.
  void load(Register target, mpz_class const& value) { stage(value)(target); }
  /// The residue, in [0, 2^p - 1). The device waits only for the copy.
  virtual Residue fetch(Register source) = 0;
  mpz_class store(Register source) { return fetch(source).get(); }
  virtual void copy(Register target, Register source) = 0;

  virtual void square(Register x, Coda const& coda) = 0;
  void square(Register x) { square(x, {}); }

  virtual void prepare(Operand target, Register source) = 0;
  /// Replaces x by x * y, or by x * (y - z).
  virtual void multiply(Register x, Operand y, std::optional<Operand> z) = 0;
  void multiply(Register x, Operand y) { multiply(x, y, std::nullopt); }
  /// Overwrites operand 0.
  void multiply(Register x, Register y) {
    prepare(Operand{0}, y);
    multiply(x, Operand{0});
  }

  /// Ends the run of fused products.
  virtual void settle() = 0;
  /// Waits for the device, and gives the worst margin of any product but an unsettled last one.
  virtual double margin_so_far() = 0;
  /// The worst margin of any product. Past kMarginLimit, no residue can be trusted.
  double margin() {
    settle();
    return margin_so_far();
  }
  bool within_margin() { return margin() <= kMarginLimit; }
};

/// GMP on the host: exact for any exponent from 2 up.
std::unique_ptr<Squarer> make_direct_squarer(u32 exponent);

/// A weighted transform on the device. The exponent may pass the shape's maximum by up to two
/// bits a word, at the risk of the margin.
std::unique_ptr<Squarer> make_transform_squarer(u32 exponent, Shape const& shape);

/// The shortest transform of more than `longer_than` words, or `direct` for a tiny exponent.
std::unique_ptr<Squarer> make_squarer(u32 exponent, Transform transform, int longer_than = 0);

/// The memory of each operand of that squarer, in bytes.
double operand_bytes(u32 exponent, Transform transform);

}  // namespace cyclotome::mersenne
