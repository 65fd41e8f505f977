#include "cyclotome/kzg/types.hpp"

#include <openssl/sha.h>

#include <algorithm>

namespace cyclotome::kzg {

std::optional<std::size_t> first_bad_scalar(std::span<Scalar const> scalars) {
  constexpr Scalar kModulus{0x73, 0xed, 0xa7, 0x53, 0x29, 0x9d, 0x7d, 0x48, 0x33, 0x39, 0xd8,
                            0x08, 0x09, 0xa1, 0xd8, 0x05, 0x53, 0xbd, 0xa4, 0x02, 0xff, 0xfe,
                            0x5b, 0xfe, 0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x01};
  auto const bad =
      std::ranges::find_if(scalars, [&](Scalar const& scalar) { return scalar >= kModulus; });
  return bad == scalars.end() ? std::nullopt : std::optional<std::size_t>(bad - scalars.begin());
}

Hash versioned_hash(Point const& commitment) {
  Hash hash{};
  SHA256(commitment.data(), commitment.size(), hash.data());
  hash[0] = 1;
  return hash;
}

}  // namespace cyclotome::kzg
