#include "kzg/rows.hpp"

#include <random>
#include <stdexcept>

#include "cyclotome/curve/glv.hpp"
#include "cyclotome/device/for_each.hpp"

namespace cyclotome::kzg {

using device::for_each;
using device::uninitialized;

std::vector<Fr> powers(Fr const& ratio, std::size_t count, Fr const& first) {
  std::vector<Fr> all(count, first);
  for (std::size_t j = 1; j < count; ++j) all[j] = all[j - 1] * ratio;
  return all;
}

std::vector<u64> random_weights(std::size_t count) {
  std::random_device entropy;
  std::vector<u64> weights(count);
  for (u64& weight : weights) weight = std::uniform_int_distribution<u64>(1, ~u64{0})(entropy);
  return weights;
}

Array<Fr> decode(Space const& space, std::span<Scalar const> scalars) {
  auto const bytes = uninitialized<Scalar>("cyclotome::kzg::bytes", scalars.size());
  auto elements = uninitialized<Fr>("cyclotome::kzg::scalars", scalars.size());
  device::copy<device::Memory, device::HostMemory>(space, bytes.data(), scalars.data(),
                                                   scalars.size());
  Array<int> const any_is_bad = on_device(space, std::vector{0});
  for_each(
      "cyclotome::kzg::decode", space, bytes.size(), KOKKOS_LAMBDA(i64 i) {
        if (!curve::from_bytes(bytes(i), elements(i))) device::write_shared(any_is_bad.data(), 1);
      });
  if (device::download(space, any_is_bad).front() != 0) {
    throw std::invalid_argument("scalar " + std::to_string(first_bad_scalar(scalars).value_or(0)) +
                                " is not below r");
  }
  return elements;
}

Array<Affine> decode(Space const& space, std::vector<Point> const& points,
                     std::string const& what) try {
  return curve::decompress(space, on_device(space, points));
} catch (std::invalid_argument const& error) {
  throw std::invalid_argument(what + " " + error.what());
}

std::vector<Scalar> encode(Space const& space, Array<Fr> const& scalars) {
  auto const bytes = uninitialized<Scalar>("cyclotome::kzg::bytes", scalars.size());
  for_each(
      "cyclotome::kzg::encode", space, bytes.size(),
      KOKKOS_LAMBDA(i64 i) { bytes(i) = curve::to_bytes(scalars(i)); });
  return device::download(space, bytes);
}

std::vector<Point> encode(Space const& space, Array<Affine> const& points) {
  return device::download(space, curve::compress(space, points));
}

void scale_columns(Space const& space, Array<Fr> const& rows, Array<Fr> const& factors) {
  for_each(
      "cyclotome::kzg::scale_columns", space, rows.size(),
      KOKKOS_LAMBDA(i64 i) { rows(i) = rows(i) * factors(i % factors.size()); });
}

void copy_columns(Space const& space, Array<Fr> const& from, i64 from_width, i64 first,
                  Array<Fr> const& to, i64 to_width, i64 to_first, i64 count) {
  for_each(
      "cyclotome::kzg::copy_columns", space, from.size() / from_width * count,
      KOKKOS_LAMBDA(i64 i) {
        to(i / count * to_width + to_first + i % count) =
            from(i / count * from_width + first + i % count);
      });
}

Array<Fr> combine(Space const& space, Array<Fr> const& rows, std::vector<u64> const& weights) {
  std::vector<Fr> elements(weights.size());
  for (std::size_t row = 0; row < weights.size(); ++row) elements[row] = Fr::of(weights[row]);
  return combine(space, rows, elements);
}

Array<Fr> combine(Space const& space, Array<Fr> const& rows, std::vector<Fr> const& weights) {
  Array<Fr> const factors = on_device(space, weights);
  auto sums = uninitialized<Fr>("cyclotome::kzg::combination", rows.size() / weights.size());
  for_each(
      "cyclotome::kzg::combine_scalars", space, sums.size(), KOKKOS_LAMBDA(i64 column) {
        Fr sum{};
        for (std::size_t row = 0; row < factors.size(); ++row)
          sum = sum + rows(row * sums.size() + column) * factors(row);
        sums(column) = sum;
      });
  return sums;
}

// One sum for each bit of the weights, so that a point costs 32 additions and no doubling.
Array<Affine> combine(Space const& space, Array<Affine> const& rows,
                      std::vector<u64> const& weights) {
  Array<u64> const factors = on_device(space, weights);
  auto const width = static_cast<i64>(rows.size() / weights.size());
  auto const by_bit = uninitialized<G1>("cyclotome::kzg::sums_by_bit", 64 * width);
  for_each(
      "cyclotome::kzg::sum_by_bit", space, by_bit.size(), KOKKOS_LAMBDA(i64 i) {
        G1 sum{};
        for (std::size_t row = 0; row < factors.size(); ++row) {
          if ((factors(row) >> i / width & 1) != 0) sum = sum + rows(row * width + i % width);
        }
        by_bit(i) = sum;
      });
  auto const sums = uninitialized<G1>("cyclotome::kzg::combination", width);
  for_each(
      "cyclotome::kzg::combine_bits", space, width, KOKKOS_LAMBDA(i64 column) {
        G1 sum{};
        for (int bit = 63; bit >= 0; --bit) sum = sum.doubled() + by_bit(bit * width + column);
        sums(column) = sum;
      });
  return curve::normalized(space, sums);
}

G1 sum_of_multiples(Space const& space, Array<Affine> const& points,
                    std::vector<Fr> const& scalars) {
  Array<Fr> const factors = on_device(space, scalars);
  auto const terms = uninitialized<G1>("cyclotome::kzg::multiples", scalars.size());
  for_each(
      "cyclotome::kzg::multiples", space, terms.size(),
      KOKKOS_LAMBDA(i64 i) { terms(i) = G1::of(points(i)) * factors(i); });
  G1 sum{};
  for (G1 const& term : device::download(space, terms)) sum = sum + term;
  return sum;
}

Array<Affine> sum_rows(Space const& space, Array<G1> const& rows, int width) {
  Array<G1> shorter = rows;
  while (width > 1) {
    int const terms = std::min(width, 4);
    auto const sums = uninitialized<G1>("cyclotome::kzg::row_sums", shorter.size() / terms);
    for_each(
        "cyclotome::kzg::sum_rows", space, sums.size(), KOKKOS_LAMBDA(i64 i) {
          G1 sum{};
          for (int term = 0; term < terms; ++term) sum = sum + shorter(i * terms + term);
          sums(i) = sum;
        });
    shorter = sums;
    width /= terms;
  }
  return curve::normalized(space, shorter);
}

Division divide(Space const& space, Array<Fr> const& rows, int degree,
                std::vector<Fr> const& constants) {
  Array<Fr> const roots = on_device(space, constants);
  auto const width = static_cast<i64>(rows.size() / constants.size());
  auto const quotients = uninitialized<Fr>("cyclotome::kzg::quotients", rows.size());
  auto const remainders =
      uninitialized<Fr>("cyclotome::kzg::remainders", constants.size() * degree);
  for_each(
      "cyclotome::kzg::divide", space, remainders.size(), KOKKOS_LAMBDA(i64 i) {
        i64 const row = i / degree;
        Fr rest{};
        for (i64 at = (row + 1) * width - degree + i % degree; at >= row * width; at -= degree) {
          quotients(at) = rest;
          rest = rows(at) + rest * roots(row);
        }
        remainders(i) = rest;
      });
  return {quotients, remainders};
}

}  // namespace cyclotome::kzg
