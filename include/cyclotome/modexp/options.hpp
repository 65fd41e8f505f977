#pragma once

namespace cyclotome::modexp {

/// Of any base, exponent or modulus: 4096 bits.
inline constexpr int kMaxLimbs = 64;

/// `montgomery` is the result times 2^(64 * the moduli's limbs), modulo the modulus.
enum class Form { standard, montgomery };

/// Even moduli always take `plain`, which is long division.
enum class Reduction { montgomery, plain };

struct Options {
  Form form = Form::standard;
  Reduction reduction = Reduction::montgomery;
  int form_limbs = 0;  ///< if not 0, stands for the moduli's limbs in `Form::montgomery`
};

}  // namespace cyclotome::modexp
