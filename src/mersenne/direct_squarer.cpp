// Arithmetic modulo 2^p - 1 on the host, by GMP.
#include <map>

#include "cyclotome/field/wide_integers.hpp"
#include "cyclotome/mersenne/squarer.hpp"

namespace cyclotome::mersenne {
namespace {

class DirectSquarer final : public Squarer {
 public:
  explicit DirectSquarer(u32 exponent) : exponent_(exponent), modulus_(mersenne_number(exponent)) {}

  [[nodiscard]] Transform transform() const override { return Transform::direct; }
  [[nodiscard]] int length() const override { return 0; }
  [[nodiscard]] u64 stride() const override { return 1 + (u64{1} << 24) / exponent_; }
  void settle() override {}
  double margin_so_far() override { return 0; }

  std::function<void(Register)> stage(mpz_class const& value) override {
    return [this, value](Register target) { residues_[target] = value % modulus_; };
  }
  Residue fetch(Register source) override { return as_residue(residues_.at(source)); }
  void copy(Register target, Register source) override { residues_[target] = residues_.at(source); }

  void square(Register x, Coda const& coda) override {
    mpz_class& value = residues_.at(x);
    product_ = value * value;
    if (coda.multiplier != 1) product_ *= coda.multiplier;
    if (coda.addend != 0) {
      value = coda.addend;
      product_ += value <<= coda.bit;
    }
    fold_product_into(value);
  }

  void prepare(Operand target, Register source) override {
    operands_[target] = residues_.at(source);
  }
  void multiply(Register x, Operand y, std::optional<Operand> z) override {
    if (z) product_ = operands_.at(y) - operands_.at(*z);
    product_ = residues_.at(x) * (z ? product_ : operands_.at(y));
    fold_product_into(residues_.at(x));
  }

 private:
  /// As `folded`, without its allocations.
  void fold_product_into(mpz_class& value) {
    mpz_tdiv_q_2exp(value.get_mpz_t(), product_.get_mpz_t(), exponent_);
    mpz_tdiv_r_2exp(product_.get_mpz_t(), product_.get_mpz_t(), exponent_);
    value += product_;
    while (value >= modulus_) value -= modulus_;
    while (value < 0) value += modulus_;
  }

  u32 exponent_;
  mpz_class modulus_;
  mpz_class product_;
  std::map<Register, mpz_class> residues_;
  std::map<Operand, mpz_class> operands_;
};

}  // namespace

mpz_class mersenne_number(u32 exponent) { return (mpz_class(1) << exponent) - 1; }

// 2^p = 1, so the high half adds to the low.
mpz_class folded(mpz_class value, u32 exponent) {
  mpz_class const high = value >> exponent;
  mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), exponent);
  value += high;
  mpz_mod(value.get_mpz_t(), value.get_mpz_t(), mersenne_number(exponent).get_mpz_t());
  return value;
}

bool is_proper_divisor(mpz_class const& divisor, u32 exponent) {
  if (divisor <= 1) return divisor == 1;
  return field::power_modulo(2, exponent, divisor) == 1 &&
         mpz_sizeinbase(divisor.get_mpz_t(), 2) < exponent;
}

Residue as_residue(mpz_class value) {
  std::promise<mpz_class> promise;
  promise.set_value(std::move(value));
  return promise.get_future();
}

std::unique_ptr<Squarer> make_direct_squarer(u32 exponent) {
  return std::make_unique<DirectSquarer>(exponent);
}

}  // namespace cyclotome::mersenne
