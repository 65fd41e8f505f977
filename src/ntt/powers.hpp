#pragma once

#include <bit>

#include "cyclotome/device/memory.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "ntt/fields.hpp"

namespace cyclotome::ntt {

/// first * base^k for every k below a length, each as the product of two entries of a
/// short table on the device.
template <class Scalar>
class Powers {
 public:
  Powers(device::Space const& space, mpz_class const& modulus, u64 length, mpz_class const& base,
         mpz_class const& first = 1)
      : field_(modulus), low_bits_(std::bit_width(length) / 2) {
    std::vector<Scalar> table;
    auto const append = [&](mpz_class const& start, mpz_class const& ratio, u64 count) {
      Scalar const step = field_.scalar(ratio);
      table.push_back(field_.scalar(start));
      for (u64 i = 1; i < count; ++i) table.push_back(field_.times(table.back(), step));
    };
    append(1, base, u64{1} << low_bits_);
    append(first, field::power_modulo(base, 1 << low_bits_, modulus), (length >> low_bits_) + 1);
    table_ = device::copy_of("cyclotome::ntt::powers", space, table);
  }

  CYCLOTOME_INLINE Scalar operator()(u32 k) const {
    u32 const low = u32{1} << low_bits_;
    return field_.times(table_(low + (k >> low_bits_)), table_(k & (low - 1)));
  }

 private:
  Field<Scalar> field_;
  int low_bits_;
  device::Array<Scalar> table_;
};

}  // namespace cyclotome::ntt
