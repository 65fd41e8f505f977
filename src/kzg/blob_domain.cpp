#include "kzg/blob_domain.hpp"

#include <algorithm>
#include <stdexcept>

#include "cyclotome/field/gmp.hpp"

namespace cyclotome::kzg {
namespace {

constexpr int kExtendedScalars = kCells * kCellScalars;

void check_indices(std::span<u64 const> indices, std::size_t scalars) {
  if (indices.size() < kCells / 2 || indices.back() >= kCells ||
      std::ranges::adjacent_find(indices, std::greater_equal<>()) != indices.end()) {
    throw std::invalid_argument(
        "recovery needs 64 or more cell indices below 128, strictly ascending");
  }
  if (scalars == 0 || scalars % (indices.size() * kCellScalars) != 0)
    throw std::invalid_argument("the cells do not match their indices");
}

}  // namespace

BlobDomain::BlobDomain(Space const& space)
    : space_(space),
      cell_fft_(space, roots_of_unity(kCellScalars)),
      blob_fft_(space, roots_of_unity(kBlobScalars)),
      odd_fft_(space, roots_of_unity(kBlobScalars).coset(roots_of_unity(kExtendedScalars).root())),
      extended_fft_(space, roots_of_unity(kExtendedScalars)),
      coset_fft_(space, roots_of_unity(kExtendedScalars).coset(kEip7594Shape.generator)) {
  Fr const root = Fr::of(field::to_limbs<Fr::Value>(roots_of_unity(kExtendedScalars).root()));
  Array<Fr> const shifts = on_device(space, powers(root, kCells));
  ntt::bit_reverse(space, shifts, kCells);
  cell_shifts_ = device::download(space, shifts);
}

Array<Fr> BlobDomain::coefficients(Array<Fr> const& blobs) const {
  Array<Fr> rows = device::copy_of("cyclotome::kzg::coefficients", space_, blobs);
  blob_fft_.inverse(rows, Order::bit_reversed);
  return rows;
}

// The first half of the cells is the blob itself.
Array<Fr> BlobDomain::cells(Array<Fr> const& blobs, Array<Fr> const& coefficients) const {
  Array<Fr> const odd = device::copy_of("cyclotome::kzg::odd_values", space_, coefficients);
  odd_fft_.forward(odd, Order::bit_reversed);
  auto rows = device::uninitialized<Fr>("cyclotome::kzg::cells", 2 * blobs.size());
  copy_columns(space_, blobs, kBlobScalars, 0, rows, kExtendedScalars, 0, kBlobScalars);
  copy_columns(space_, odd, kBlobScalars, 0, rows, kExtendedScalars, kBlobScalars, kBlobScalars);
  return rows;
}

// With Z vanishing on the missing cells, f * Z is known everywhere. It is divided by Z on a coset,
// where Z has no zero. Z depends only on X^64, so it has one value for each cell.
Recovered BlobDomain::recover(std::span<u64 const> indices, std::span<Scalar const> cells) const {
  check_indices(indices, cells.size());
  i64 const known = static_cast<i64>(indices.size()) * kCellScalars;
  std::size_t const count = cells.size() / known;
  Array<Fr> const given = decode(space_, cells);
  Array<Fr> const rows("cyclotome::kzg::recovery", count * kExtendedScalars);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    copy_columns(space_, given, known, i * kCellScalars, rows, kExtendedScalars,
                 indices[i] * kCellScalars, kCellScalars);
  }

  Fr const shift = Fr::of(kEip7594Shape.generator);
  Fr const shift_power = shift.power(Fr::Value::of(kCellScalars));
  std::vector<Fr> constants(kCells);
  for (int cell = 0; cell < kCells; ++cell) constants[cell] = cell_constant(cell);
  std::vector<Fr> vanishing;
  std::vector<Fr> reciprocal_on_coset;
  for (Fr const& constant : constants) {
    Fr value = Fr::one();
    Fr on_coset = Fr::one();
    for (u64 other = 0; other < kCells; ++other) {
      if (std::ranges::binary_search(indices, other)) continue;
      value = value * (constant - constants[other]);
      on_coset = on_coset * (constant * shift_power - constants[other]);
    }
    vanishing.insert(vanishing.end(), kCellScalars, value);
    reciprocal_on_coset.insert(reciprocal_on_coset.end(), kCellScalars, on_coset.inverse());
  }
  scale_columns(space_, rows, on_device(space_, vanishing));
  extended_fft_.inverse(rows, Order::bit_reversed);
  coset_fft_.forward(rows, Order::bit_reversed);
  scale_columns(space_, rows, on_device(space_, reciprocal_on_coset));
  coset_fft_.inverse(rows, Order::bit_reversed);

  // The cells agree just when the upper half of the coefficients is zero.
  Recovered recovered;
  auto const half = device::uninitialized<Fr>("cyclotome::kzg::recovered", count * kBlobScalars);
  copy_columns(space_, rows, kExtendedScalars, kBlobScalars, half, kBlobScalars, 0, kBlobScalars);
  std::vector<Fr> const upper = device::download(space_, half);
  for (auto row = upper.begin(); row != upper.end(); row += kBlobScalars) {
    recovered.consistent.push_back(std::count(row, row + kBlobScalars, Fr{}) == kBlobScalars);
  }
  copy_columns(space_, rows, kExtendedScalars, 0, half, kBlobScalars, 0, kBlobScalars);
  blob_fft_.forward(half, Order::bit_reversed);
  recovered.blobs = encode(space_, half);
  return recovered;
}

std::vector<Fr> BlobDomain::sum_of_interpolants(std::vector<Fr> const& cells) const {
  std::vector<Fr> unshift;
  Fr const reciprocal_length = Fr::of(kCellScalars).inverse();
  for (Fr const& shift : cell_shifts_) {
    for (Fr const& factor : powers(shift.inverse(), kCellScalars, reciprocal_length))
      unshift.push_back(factor);
  }
  Array<Fr> const rows = on_device(space_, cells);
  cell_fft_.unscaled_inverse(rows, Order::bit_reversed);
  scale_columns(space_, rows, on_device(space_, unshift));
  return device::download(space_, combine(space_, rows, std::vector<u64>(kCells, 1)));
}

}  // namespace cyclotome::kzg
