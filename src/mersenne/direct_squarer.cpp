#include <algorithm>
#include <map>

#include "cyclotome/mersenne/squarer.hpp"

namespace cyclotome::mersenne {
namespace {

class DirectSquarer final : public Squarer {
 public:
  explicit DirectSquarer(u32 exponent) : exponent_(exponent), modulus_(mersenne_number(exponent)) {}

  [[nodiscard]] Transform transform() const override { return Transform::direct; }
  [[nodiscard]] int length() const override { return 0; }
  double margin() override { return 0; }

  void load(Register target, mpz_class const& value) override {
    residues_[target] = value % modulus_;
  }
  mpz_class store(Register source) override { return residues_.at(source); }

  void square(Register x, u64 times, int addend, SquaringObserver const& observer) override {
    mpz_class& value = residues_.at(x);
    u64 const stride = 1 + (u64{1} << 24) / exponent_;
    for (u64 done = 0; done < times; done += stride) {
      u64 const count = std::min(stride, times - done);
      for (u64 i = 0; i < count; ++i) {
        product_ = value * value;
        if (addend != 0) product_ += addend;
        fold_product_into(value);
      }
      if (observer) observer(count);
    }
  }

  void multiply(Register x, Register y) override {
    product_ = residues_.at(x) * residues_.at(y);
    fold_product_into(residues_.at(x));
  }

 private:
  /// 2^p = 1, so the high half adds to the low.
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
};

}  // namespace

std::unique_ptr<Squarer> make_direct_squarer(u32 exponent) {
  return std::make_unique<DirectSquarer>(exponent);
}

}  // namespace cyclotome::mersenne
