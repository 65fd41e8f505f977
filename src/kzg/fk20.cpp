#include "cyclotome/kzg/fk20.hpp"

#include <bit>
#include <stdexcept>

#include "cyclotome/device/for_each.hpp"
#include "cyclotome/field/gmp.hpp"
#include "kzg/rows.hpp"
#include "kzg/truncation.hpp"

namespace cyclotome::kzg {
namespace {

/// Keeps an index within one polynomial's 2n entries inside an int.
constexpr int kMaxCoefficients = 1 << 28;

Fk20Shape checked(Fk20Shape const& shape, std::size_t setup_size) {
  if (shape.cell_size < 1 || shape.cell_size > shape.coefficients ||
      shape.coefficients > kMaxCoefficients ||
      !std::has_single_bit(static_cast<u32>(shape.coefficients)) ||
      !std::has_single_bit(static_cast<u32>(shape.cell_size))) {
    throw std::invalid_argument("FK20 needs powers of two with cell size <= coefficients <= 2^28");
  }
  if (std::cmp_less(setup_size, shape.coefficients - shape.cell_size)) {
    throw std::invalid_argument("the setup has too few points for so many coefficients");
  }
  return shape;
}

/// Row i is the setup's points n - l - 1 - i and every lth before it, then infinities.
struct ExtendSetup {
  Fk20Shape shape;
  Array<Affine> setup;
  Array<G1> rows;

  CYCLOTOME_INLINE void operator()(i64 entry) const {
    i64 const source = shape.coefficients - 1 - entry / shape.proofs() -
                       (entry % shape.proofs() + 1) * shape.cell_size;
    rows(entry) = source >= 0 ? G1::of(setup(source)) : G1{};
  }
};

/// Entry -m mod N of row i is coefficient n - 1 - i - m * l, if that is past the first cell's.
struct FillToeplitz {
  Fk20Shape shape;
  Array<Fr> polynomials;
  Array<Fr> rows;
  Fr scale;

  CYCLOTOME_INLINE void operator()(i64 entry) const {
    i64 const row = entry / shape.proofs();
    i64 const m = -entry & (shape.proofs() - 1);
    i64 const source = shape.coefficients - 1 - row % shape.cell_size - m * shape.cell_size;
    rows(entry) = source >= shape.cell_size
                      ? polynomials(row / shape.cell_size * shape.coefficients + source) * scale
                      : Fr{};
  }
};

struct ClearUpperHalves {
  Array<G1> rows;
  int half;
  CYCLOTOME_INLINE void operator()(i64 i) const { rows(i + (i / half + 1) * half) = G1{}; }
};

}  // namespace

Array<Affine> insecure_setup(device::Space const& space, Fr const& secret, int count) {
  return curve::generator_multiples(space, on_device(space, powers(secret, count)));
}

Fk20::Fk20(device::Space const& space, Fk20Shape const& shape, Array<Affine> const& setup,
           int table_width)
    : space_(space),
      shape_(checked(shape, setup.size())),
      scalar_fft_(space, roots_of_unity(shape.proofs(), shape.generator)),
      point_fft_(space, roots_of_unity(shape.proofs(), shape.generator)),
      bit_reversed_xext_fft_(transform_setup(setup)),
      table_(space, bit_reversed_xext_fft_, table_width) {
  if (shape.proofs() > kMaxTruncationLength) return;
  mpz_class const root = roots_of_unity(shape.proofs(), shape.generator).root();
  truncation_ = plan_truncation(space, shape.proofs(), Fr::of(field::to_limbs<Fr::Value>(root)));
}

Array<Affine> Fk20::transform_setup(Array<Affine> const& setup) const {
  auto const rows = device::uninitialized<G1>("cyclotome::kzg::xext", 2 * shape_.coefficients);
  device::for_each("cyclotome::kzg::extend_setup", space_, rows.size(),
                   ExtendSetup{shape_, setup, rows});
  point_fft_.forward(rows, Order::bit_reversed);
  return curve::normalized(space_, rows);
}

Array<G1> Fk20::xext_fft() const {
  Array<G1> rows = curve::to_jacobian(space_, bit_reversed_xext_fft_);
  ntt::bit_reverse(space_, rows, shape_.proofs());
  return rows;
}

Array<Fr> Fk20::scaled_toeplitz(Array<Fr> const& polynomials, Fr const& scale) const {
  if (polynomials.size() % shape_.coefficients != 0)
    throw std::invalid_argument("the array does not hold whole polynomials");
  auto rows = device::uninitialized<Fr>("cyclotome::kzg::toeplitz", 2 * polynomials.size());
  device::for_each("cyclotome::kzg::toeplitz", space_, rows.size(),
                   FillToeplitz{shape_, polynomials, rows, scale});
  return rows;
}

Array<G1> Fk20::bit_reversed_hext_fft(Array<Fr> const& bit_reversed_toeplitz_fft) const {
  auto sums = device::uninitialized<G1>("cyclotome::kzg::hext_fft",
                                        bit_reversed_toeplitz_fft.size() / shape_.cell_size);
  table_.sum_columns(bit_reversed_toeplitz_fft, shape_.proofs(), sums);
  return sums;
}

void Fk20::clear_upper_halves(Array<G1> const& rows) const {
  device::for_each("cyclotome::kzg::clear_upper_halves", space_, rows.size() / 2,
                   ClearUpperHalves{rows, shape_.proofs() / 2});
}

Array<Fr> Fk20::toeplitz_coefficients(Array<Fr> const& polynomials) const {
  return scaled_toeplitz(polynomials, Fr::one());
}

Array<Fr> Fk20::toeplitz_coefficients_fft(Array<Fr> const& toeplitz) const {
  Array<Fr> rows = device::copy_of("cyclotome::kzg::stage", space_, toeplitz);
  scalar_fft_.forward(rows);
  return rows;
}

Array<G1> Fk20::hext_fft(Array<Fr> const& toeplitz_fft) const {
  Array<Fr> const scalars = device::copy_of("cyclotome::kzg::stage", space_, toeplitz_fft);
  ntt::bit_reverse(space_, scalars, shape_.proofs());
  Array<G1> rows = bit_reversed_hext_fft(scalars);
  ntt::bit_reverse(space_, rows, shape_.proofs());
  return rows;
}

Array<G1> Fk20::h(Array<G1> const& hext_fft) const {
  Array<G1> rows = device::copy_of("cyclotome::kzg::stage", space_, hext_fft);
  point_fft_.inverse(rows);
  clear_upper_halves(rows);
  return rows;
}

Array<G1> Fk20::h_fft(Array<G1> const& h) const {
  Array<G1> rows = device::copy_of("cyclotome::kzg::stage", space_, h);
  point_fft_.forward(rows);
  return rows;
}

Array<G1> Fk20::prove(Array<Fr> const& polynomials, Order order) const {
  Array<Fr> const scalars =
      scaled_toeplitz(polynomials, Fr::of(truncation_ ? 2 : shape_.proofs()).inverse());
  scalar_fft_.forward(scalars, Order::bit_reversed);
  Array<G1> rows = bit_reversed_hext_fft(scalars);
  if (truncation_) {
    truncation_->apply(rows);
    if (order == Order::natural) ntt::bit_reverse(space_, rows, shape_.proofs());
    return rows;
  }
  point_fft_.unscaled_inverse(rows, Order::bit_reversed);
  clear_upper_halves(rows);
  point_fft_.forward(rows, order);
  return rows;
}

}  // namespace cyclotome::kzg
