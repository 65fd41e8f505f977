// Checks transforms at a random point z. A polynomial's value there is a weighted sum of its
// coefficients, and by Lagrange's formula another of its values on the domain. No weight is 0, so
// one wrong element always shows, and other damage escapes with a chance near 1 / modulus or
// length / modulus. Rows are added up first, so a batch costs one addition for each element.
#pragma once

#include <optional>
#include <random>

#include "cyclotome/device/for_each.hpp"
#include "cyclotome/ntt/domain.hpp"
#include "ntt/powers.hpp"

namespace cyclotome::ntt {

/// Sets weights[place of j] = first * x_j / (z - x_j), with one inversion for each thread's many.
template <class Scalar>
struct LagrangeWeights {
  Field<Scalar> field;
  Powers<Scalar> points;
  Scalar z;
  Scalar first;
  field::Limbs<u64, 4> modulus_less_2;
  int modulus_bits;
  Scalar* weights;
  i64 length;
  int reversed_bits;
  i64 threads;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    auto const point = [&](i64 i) {
      return points(reversed_bits == 0 ? i : device::reversed_bits(i, reversed_bits));
    };
    Scalar product = first;
    i64 i = thread;
    for (; i < length; i += threads) {
      weights[i] = product;
      product = field.times(product, field.subtract(z, point(i)));
    }
    Scalar inverse = product;
    for (int bit = modulus_bits - 2; bit >= 0; --bit) {
      inverse = field.times(inverse, inverse);
      if (modulus_less_2.bit(bit)) inverse = field.times(inverse, product);
    }
    inverse = field.times(inverse, first);  // so that `first` stays in the weights
    while ((i -= threads) >= 0) {
      Scalar const x = point(i);
      weights[i] = field.times(field.times(weights[i], inverse), x);
      inverse = field.times(inverse, field.subtract(z, x));
    }
  }
};

/// Adds to each thread's sum its share of sign * weight(column) * rows, times `other` if given.
template <class Element>
struct WeightedSum {
  using Scalar = ScalarOf<Element>;

  Field<Element> field;
  Powers<Scalar> powers;
  Scalar const* weights;  ///< if null, the powers serve
  int reversed_bits;      ///< of the powers' exponents
  Element const* rows;
  Element const* other;
  Scalar factor;
  i64 size;
  i64 length;
  i64 threads;
  Element* sums;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    i64 const columns = device::smaller(length, threads);
    i64 const groups = threads / columns;
    if (thread >= groups * columns || thread / columns * length >= size) return;
    Element sum{};
    for (i64 column = thread % columns; column < length; column += columns) {
      Element total{};
      for (i64 i = thread / columns * length + column; i < size; i += groups * length)
        total = field.add(total, term(i));
      u32 const exponent =
          reversed_bits == 0 ? column : device::reversed_bits(column, reversed_bits);
      sum = field.add(sum, field.times(total, weights ? weights[column] : powers(exponent)));
    }
    sums[thread] = field.add(sums[thread], field.times(sum, factor));
  }

  [[nodiscard]] CYCLOTOME_INLINE Element term(i64 i) const {
    if constexpr (!kIsPoint<Element>) {
      if (other != nullptr) return field.times(rows[i], other[i]);
    }
    return rows[i];
  }
};

/// Gathers values at z, each with a factor, which must cancel in the end.
template <class Element>
class Evaluation {
 public:
  using Scalar = ScalarOf<Element>;
  using Rows = device::Array<Element>;

  /// Without a domain, only coefficients can be added.
  Evaluation(device::Space const& space, mpz_class const& modulus, u64 length,
             std::optional<Domain> const& domain, Order order)
      : space_(space),
        modulus_(modulus),
        field_(modulus),
        length_(static_cast<i64>(length)),
        z_(random_point(domain)),
        powers_(space, modulus, length, z_),
        sums_(device::copy_of("cyclotome::ntt::sums", space, std::vector<Element>(kThreads))) {
    if (domain) weigh(*domain, order);
  }

  void add_coefficients(Rows const& rows, int factor, Order order = Order::natural) const {
    add(rows, nullptr, nullptr, factor, order);
  }
  void add_values(Rows const& rows, int factor) const {
    add(rows, nullptr, weights_.data(), factor, Order::natural);
  }
  void add_products(Rows const& rows, Rows const& other, int factor) const {
    add(rows, other.data(), weights_.data(), factor * Field<Element>::radix(), Order::natural);
  }

  /// Waits, and starts afresh.
  [[nodiscard]] bool cancels() const {
    Element total{};
    for (Element const& sum : device::download(space_, sums_)) total = field_.add(total, sum);
    device::upload(space_, std::vector<Element>(kThreads), sums_);
    return total == Element{};
  }

 private:
  static constexpr i64 kThreads = device::kIsGpu ? (kIsPoint<Element> ? 1 << 12 : 1 << 16)
                                                 : (kIsPoint<Element> ? 1 << 4 : 1 << 12);
  static constexpr i64 kSharedInversion = device::kIsGpu ? 64 : 1024;

  /// Off the domain, and not 0 unless the domain leaves no other point.
  [[nodiscard]] mpz_class random_point(std::optional<Domain> const& domain) const {
    if (domain && modulus_ - 1 == length_) return 0;
    gmp_randclass random(gmp_randinit_lc_2exp_size, 128);
    random.seed(std::random_device()());
    for (;;) {
      mpz_class z = 1 + random.get_z_range(modulus_ - 1);
      if (!domain || domain->power(z, length_) != domain->power(domain->shift(), length_)) return z;
    }
  }

  [[nodiscard]] int reversed_bits(Order order) const {
    return order == Order::natural ? 0 : std::countr_zero(static_cast<u64>(length_));
  }

  /// With c = shift^n, Lagrange's weights are (z^n - c) / (n * c) * x_j / (z - x_j).
  void weigh(Domain const& domain, Order order) {
    mpz_class const c = domain.power(domain.shift(), length_);
    mpz_class const first =
        (domain.power(z_, length_) + modulus_ - c) * domain.power(c * length_, -1);
    mpz_class const exponent = modulus_ - 2;
    weights_ = device::uninitialized<Scalar>("cyclotome::ntt::weights", length_);
    i64 const threads = (length_ + kSharedInversion - 1) / kSharedInversion;
    Powers<Scalar> const points(space_, modulus_, length_, domain.root(), domain.shift());
    device::for_each("cyclotome::ntt::lagrange_weights", space_, threads,
                     LagrangeWeights<Scalar>{
                         Field<Scalar>(modulus_), points, field_.scalar(z_), field_.scalar(first),
                         field::to_limbs<field::Limbs<u64, 4>>(exponent),
                         static_cast<int>(mpz_sizeinbase(exponent.get_mpz_t(), 2)), weights_.data(),
                         length_, reversed_bits(order), threads});
    space_.fence();
  }

  void add(Rows const& rows, Element const* other, Scalar const* weights, mpz_class const& factor,
           Order order) const {
    device::for_each(
        "cyclotome::ntt::weighted_sum", space_, kThreads,
        WeightedSum<Element>{field_, powers_, weights, reversed_bits(order), rows.data(), other,
                             field_.scalar(factor % modulus_ + modulus_),
                             static_cast<i64>(rows.size()), length_, kThreads, sums_.data()});
  }

  device::Space space_;
  mpz_class modulus_;
  Field<Element> field_;
  i64 length_;
  mpz_class z_;
  Powers<Scalar> powers_;
  Rows sums_;
  device::Array<Scalar> weights_;
};

}  // namespace cyclotome::ntt
