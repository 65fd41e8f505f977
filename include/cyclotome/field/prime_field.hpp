// An element of a prime field that is fixed at compile time, held in Montgomery form.
#pragma once

#include <string_view>

#include "cyclotome/field/montgomery.hpp"

namespace cyclotome::field {

/// From lower-case hex digits, most significant first.
template <class Value>
constexpr Value from_hex(std::string_view digits) {
  Value value{};
  constexpr std::size_t kPerWord = 2 * sizeof(value.word[0]);
  for (std::size_t place = 0; place < digits.size(); ++place) {
    char const digit = digits[digits.size() - 1 - place];
    auto& word = value.word[place / kPerWord];
    word |= std::remove_reference_t<decltype(word)>(digit <= '9' ? digit - '0' : digit - 'a' + 10)
            << place % kPerWord * 4;
  }
  return value;
}

/// `Prime` gives kHex, and kBits: a multiple of 64 that holds it. Zeroed memory holds 0.
template <class Prime, class Word = NativeWord>
class alignas(16) PrimeField {
 public:
  using Modulo = Montgomery<Word, Prime::kBits / kWordBits<Word>>;
  using Value = Modulo::Value;
  static constexpr int kBytes = Prime::kBits / 8;

  PrimeField() = default;

  static CYCLOTOME_INLINE constexpr Value modulus() { return modulo().modulus(); }
  static CYCLOTOME_INLINE constexpr PrimeField one() { return PrimeField(modulo().one()); }
  /// Reduces a value that is the modulus or more.
  static CYCLOTOME_INLINE constexpr PrimeField of(Value const& plain) {
    return PrimeField(product(plain, modulo().r_squared()));
  }
  static CYCLOTOME_INLINE constexpr PrimeField of(u64 plain) { return of(Value::of(plain)); }
  static constexpr PrimeField of_hex(std::string_view digits) {
    return of(from_hex<Value>(digits));
  }

  [[nodiscard]] CYCLOTOME_INLINE constexpr Value plain() const {
    return product(form_, Value::of(1));
  }
  [[nodiscard]] CYCLOTOME_INLINE constexpr bool is_zero() const { return form_ == Value{}; }

  friend CYCLOTOME_INLINE constexpr bool operator==(PrimeField const& a, PrimeField const& b) {
    return a.form_ == b.form_;
  }
  friend CYCLOTOME_INLINE constexpr PrimeField operator+(PrimeField const& a, PrimeField const& b) {
    return PrimeField(modulo().add(a.form_, b.form_));
  }
  friend CYCLOTOME_INLINE constexpr PrimeField operator-(PrimeField const& a, PrimeField const& b) {
    return PrimeField(modulo().subtract(a.form_, b.form_));
  }
  friend CYCLOTOME_INLINE constexpr PrimeField operator-(PrimeField const& a) {
    return PrimeField{} - a;
  }
  friend CYCLOTOME_INLINE constexpr PrimeField operator*(PrimeField const& a, PrimeField const& b) {
    return PrimeField(product(a.form_, b.form_));
  }
  [[nodiscard]] CYCLOTOME_INLINE constexpr PrimeField squared() const {
    return PrimeField(square(form_));
  }

  /// a * b - c * d, with one reduction for both products.
  friend CYCLOTOME_INLINE PrimeField cross(PrimeField const& a, PrimeField const& b,
                                           PrimeField const& c, PrimeField const& d) {
    return PrimeField(sum_of_products(a.form_, b.form_, (-c).form_, d.form_));
  }

  /// By doubling and adding.
  template <int Factor>
  [[nodiscard]] CYCLOTOME_INLINE constexpr PrimeField times() const {
    static_assert(Factor > 0);
    if constexpr (Factor == 1) {
      return *this;
    } else if constexpr (Factor % 2 == 1) {
      return times<Factor - 1>() + *this;
    } else {
      PrimeField const half = times<Factor / 2>();
      return half + half;
    }
  }

  [[nodiscard]] CYCLOTOME_INLINE constexpr PrimeField power(Value const& exponent) const {
    PrimeField result = one();
    for (int bit = Value::kBits - 1; bit >= 0; --bit) {
      result = result.squared();
      if (exponent.bit(bit)) result = result * *this;
    }
    return result;
  }

  /// By Fermat's theorem. Zero gives zero.
  [[nodiscard]] CYCLOTOME_INLINE constexpr PrimeField inverse() const {
    Value exponent = modulus();
    subtract_from(exponent, Value::of(2));
    return power(exponent);
  }

 private:
  CYCLOTOME_INLINE constexpr explicit PrimeField(Value const& form) : form_(form) {}

  static CYCLOTOME_INLINE constexpr Modulo modulo() {
    constexpr Modulo kModulo(from_hex<Value>(Prime::kHex));
    return kModulo;
  }

  /// A GPU passes values in registers. A CPU would copy them, and stall on reading the copies.
  using Operand = std::conditional_t<device::kIsGpu, Value, Value const&>;

  /// Whole rows in x86's own instructions beat even a square's fewer products: 30 ns for Fp,
  /// not 40.
  static constexpr bool kUsesRows = sizeof(Word) == 8 && kHasRowInstructions<Prime::kBits / 64> &&
                                    !from_hex<Value>(Prime::kHex).bit(Prime::kBits - 1);

  // Hundreds of instructions each: calls keep a curve's formulas within the instruction cache.
  CYCLOTOME_CALLED static constexpr Value product(Operand a, Operand b) {
    if constexpr (kUsesRows) return modulo().subtract(modulo().multiply_loosely(b, a), modulus());
    return modulo().multiply(a, b);
  }
  CYCLOTOME_CALLED static constexpr Value square(Operand a) {
    return kUsesRows ? product(a, a) : modulo().square(a);
  }
  CYCLOTOME_CALLED static Value sum_of_products(Operand a, Operand b, Operand c, Operand d) {
    static_assert(!modulus().bit(Value::kBits - 1), "the sum must stay below modulus * R");
    auto sum = full_product(a, b);
    add_to(sum, full_product(c, d), ~Word{0});
    return modulo().reduce(sum);
  }

  Value form_;
};

}  // namespace cyclotome::field
