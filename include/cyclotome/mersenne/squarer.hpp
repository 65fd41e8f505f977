// Arithmetic modulo 2^p - 1, on residues that stay on the device.
#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <functional>
#include <memory>

#include "cyclotome/mersenne/shape.hpp"

namespace cyclotome::mersenne {

/// 2^p - 1
mpz_class mersenne_number(u32 exponent);

/// Names one of a squarer's residues. It comes to be when something is first written to it.
using Register = std::size_t;

/// Hears how many more squarings have finished, many times a second.
using SquaringObserver = std::function<void(u64)>;

class Squarer {
 public:
  Squarer() = default;
  Squarer(Squarer const&) = delete;
  Squarer& operator=(Squarer const&) = delete;
  virtual ~Squarer() = default;

  [[nodiscard]] virtual Transform transform() const = 0;
  /// The transform's words, or 0 for `direct`.
  [[nodiscard]] virtual int length() const = 0;

  /// Needs 0 <= value < 2^p.
  virtual void load(Register target, mpz_class const& value) = 0;
  /// The residue, in [0, 2^p - 1).
  virtual mpz_class store(Register source) = 0;

  /// Replaces x by x^2 + addend, `times` times. Gives up early once the margin has run out.
  virtual void square(Register x, u64 times, int addend, SquaringObserver const& observer) = 0;
  /// Replaces x by x * y.
  virtual void multiply(Register x, Register y) = 0;

  /// The worst margin of any product so far. Past kMarginLimit, no residue can be trusted.
  virtual double margin() = 0;
  bool within_margin() { return margin() <= kMarginLimit; }
};

/// GMP on the host: exact for any exponent from 2 up.
std::unique_ptr<Squarer> make_direct_squarer(u32 exponent);

/// A weighted transform on the device. The exponent may pass the shape's maximum by up to two
/// bits a word, at the risk of the margin.
std::unique_ptr<Squarer> make_transform_squarer(u32 exponent, Shape const& shape);

/// The shortest transform of more than `longer_than` words, or `direct` for a tiny exponent.
std::unique_ptr<Squarer> make_squarer(u32 exponent, Transform transform, int longer_than = 0);

}  // namespace cyclotome::mersenne
