#include "cyclotome/kzg/workouts.hpp"

#include "cyclotome/device/for_each.hpp"
#include "cyclotome/kzg/fk20.hpp"
#include "kzg/rows.hpp"

namespace cyclotome::kzg {
namespace {

constexpr int kChain = 1000;

struct ProductChain {
  Array<curve::Fp> values;
  CYCLOTOME_INLINE void operator()(i64 i) const {
    curve::Fp const factor = values(i);
    curve::Fp product = factor;
    CYCLOTOME_ROLLED
    for (int step = 0; step < kChain; ++step) product = product * factor;
    values(i) = product;
  }
};

template <class Step>
Workout repeating(double amount, Step const& step) {
  return [=](u64 count) {
    for (u64 i = 0; i < count; ++i) step();
    Space().fence();
    return amount * static_cast<double>(count);
  };
}

template <class Element>
Workout ffts(int length, Array<Element> const& rows) {
  ntt::Plan<Element> const fft({}, roots_of_unity(length));
  return repeating(static_cast<double>(rows.size()) / length, [=] { fft.forward(rows); });
}

Fr arbitrary() { return Fr::of(3).inverse() + Fr::of(12345); }

}  // namespace

Workout fp_products() {
  std::vector<curve::Fp> const values(device::kIsGpu ? 1 << 20 : 64, Affine::generator().x);
  ProductChain const chain{on_device({}, values)};
  return repeating(static_cast<double>(values.size()) * kChain, [=] {
    device::for_each("cyclotome::kzg::fp_products", {}, chain.values.size(), chain);
  });
}

Workout scalar_ffts(int length, int rows) {
  return ffts(length, on_device({}, powers(arbitrary(), length * rows)));
}

Workout point_ffts(int length, int rows) {
  return ffts(length, curve::to_jacobian({}, insecure_setup({}, arbitrary(), length * rows)));
}

}  // namespace cyclotome::kzg
