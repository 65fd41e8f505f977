#include "cyclotome/kzg/workouts.hpp"

#include "cyclotome/device/for_each.hpp"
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

}  // namespace

device::Workout fp_products() {
  std::vector<curve::Fp> const values(device::kIsGpu ? 1 << 20 : 64, Affine::generator().x);
  ProductChain const chain{on_device({}, values)};
  return [chain](u64 count) {
    for (u64 i = 0; i < count; ++i)
      device::for_each("cyclotome::kzg::fp_products", {}, chain.values.size(), chain);
    Space().fence();
    return static_cast<double>(count * chain.values.size() * kChain);
  };
}

}  // namespace cyclotome::kzg
