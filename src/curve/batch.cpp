#include "cyclotome/curve/batch.hpp"

#include "cyclotome/curve/glv.hpp"
#include "cyclotome/curve/multiples.hpp"
#include "cyclotome/device/for_each.hpp"

namespace cyclotome::curve {
namespace {

/// Montgomery's trick: one inversion, of the product of many z, and three products for each.
struct Normalize {
  static constexpr int kShared = 64;
  G1 const* points;
  Affine* affine;
  i64 size;
  i64 threads;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    Fp product = Fp::one();
    i64 i = thread;
    for (; i < size; i += threads) {
      affine[i].x = product;
      if (!points[i].is_infinity()) product = product * points[i].z;
    }
    Fp inverse = product.inverse();
    while ((i -= threads) >= 0) {
      G1 const point = points[i];
      affine[i] = point.is_infinity() ? Affine{} : point.rescaled(inverse * affine[i].x);
      if (!point.is_infinity()) inverse = inverse * point.z;
    }
  }
};

}  // namespace

void normalize(device::Space const& space, Array<G1> const& points, Array<Affine> const& affine) {
  auto const threads =
      static_cast<i64>((points.size() + Normalize::kShared - 1) / Normalize::kShared);
  device::for_each(
      "cyclotome::curve::normalize", space, threads,
      Normalize{points.data(), affine.data(), static_cast<i64>(points.size()), threads});
}

Array<Affine> normalized(device::Space const& space, Array<G1> const& points) {
  auto affine = device::uninitialized<Affine>("cyclotome::curve::affine", points.size());
  normalize(space, points, affine);
  return affine;
}

Array<G1> to_jacobian(device::Space const& space, Array<Affine> const& points) {
  auto jacobian = device::uninitialized<G1>("cyclotome::curve::jacobian", points.size());
  device::for_each(
      "cyclotome::curve::to_jacobian", space, points.size(),
      KOKKOS_LAMBDA(i64 i) { jacobian(i) = G1::of(points(i)); });
  return jacobian;
}

Array<PointBytes> compress(device::Space const& space, Array<Affine> const& affine) {
  auto encoded = device::uninitialized<PointBytes>("cyclotome::curve::encoded", affine.size());
  device::for_each(
      "cyclotome::curve::compress", space, affine.size(),
      KOKKOS_LAMBDA(i64 i) { encoded(i) = compress(affine(i)); });
  return encoded;
}

Array<Affine> decompress(device::Space const& space, Array<PointBytes> const& encoded) {
  auto points = device::uninitialized<Affine>("cyclotome::curve::affine", encoded.size());
  auto const faults = device::uninitialized<PointFault>("cyclotome::curve::faults", encoded.size());
  device::for_each(
      "cyclotome::curve::decompress", space, encoded.size(),
      KOKKOS_LAMBDA(i64 i) { faults(i) = decompress(encoded(i), points(i)); });
  constexpr char const* kCauses[] = {"", "has wrong flag bits", "has an x that is not below p",
                                     "is not on the curve", "is on the curve but not in G1"};
  std::size_t index = 0;
  for (PointFault const fault : device::download(space, faults)) {
    if (fault != PointFault::none) throw BadPoint(index, kCauses[static_cast<int>(fault)]);
    ++index;
  }
  return points;
}

Array<Affine> generator_multiples(device::Space const& space, Array<Fr> const& scalars) {
  G1 const generator = G1::of(Affine::generator());
  auto const points = device::uninitialized<G1>("cyclotome::curve::multiples", scalars.size());
  device::for_each(
      "cyclotome::curve::generator_multiples", space, scalars.size(),
      KOKKOS_LAMBDA(i64 i) { points(i) = generator * scalars(i); });
  return normalized(space, points);
}

void write_progression(u64 first, u64 step, std::span<std::uint8_t> compressed) {
  constexpr std::size_t kAtOnce = 1024;
  G1 point = small_multiple(Affine::generator(), first);
  G1 const difference = small_multiple(Affine::generator(), step);
  for (auto out = compressed.begin(); out != compressed.end();) {
    std::vector<G1> points(std::min<std::size_t>((compressed.end() - out) / Fp::kBytes, kAtOnce));
    for (G1& next : points) next = std::exchange(point, point + difference);
    std::vector<Affine> affine(points.size());
    Normalize{points.data(), affine.data(), std::ssize(points), 1}(0);
    for (Affine const& next : affine) out = std::copy_n(compress(next).begin(), Fp::kBytes, out);
  }
}

}  // namespace cyclotome::curve
