#include "workloads/numbers/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace cyclotome::workloads::numbers {

Dataset::Dataset(std::string const& path, std::string const& name, std::size_t axes)
    : reader_(path, name), is_signed_(reader_.kind() == store::RowReader::Kind::signed_integer) {
  if (shape().size() > axes) limbs_ = shape().back();
  if (reader_.kind() == store::RowReader::Kind::text || reader_.element_bytes() > sizeof(u64) ||
      shape().size() > axes + 1 || limbs_ == 0 ||
      (limbs_ > 1 && reader_.element_bytes() != sizeof(u64))) {
    throw std::runtime_error(fmt::format(
        "{} is [{}] of {}-byte values; it must be integers, of shape [count{}], or uint64 with a "
        "last axis of limbs",
        name, fmt::join(shape(), ", "), reader_.element_bytes(), axes == 2 ? ", length" : ""));
  }
}

void Dataset::read(u64 first_row, u64 rows, std::span<u64> out, std::size_t out_limbs) const {
  store::Bytes const bytes = reader_.read(first_row, rows);
  std::size_t const width = reader_.element_bytes() * limbs_;
  std::size_t const out_width = sizeof(u64) * out_limbs;
  if (width == out_width && !is_signed_) {
    std::memcpy(out.data(), bytes.data(), bytes.size());
    return;
  }
  std::ranges::fill(out, 0);
  for (u64 i = 0; i < bytes.size() / width; ++i) {
    std::span const number(&bytes[i * width], width);
    if (is_signed_ && number.back() >= 0x80) throw BadNumber(i, "it is negative");
    std::size_t const kept = std::min(width, out_width);
    if (std::ranges::any_of(number.subspan(kept), std::identity()))
      throw BadNumber(i, "it is too large");
    std::memcpy(&out[i * out_limbs], number.data(), kept);
  }
}

}  // namespace cyclotome::workloads::numbers
