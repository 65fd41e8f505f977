#include "workloads/numbers/export.hpp"

#include <cstring>

#include "cyclotome/field/wide_integers.hpp"
#include "deck/hex.hpp"
#include "deck/input_error.hpp"
#include "store/bulk.hpp"
#include "workloads/rows/messages.hpp"

namespace cyclotome::workloads::numbers {
namespace {

std::string text_of(std::span<std::uint8_t const> bytes, bool is_point) {
  if (is_point) return "0x" + deck::to_hex(bytes);
  std::span const limbs(reinterpret_cast<u64 const*>(bytes.data()), bytes.size() / sizeof(u64));
  return limbs.size() == 1 ? fmt::to_string(limbs[0]) : field::from_limbs(limbs).get_str();
}

}  // namespace

void print_values(std::filesystem::path const& output, store::Results const& results,
                  std::string const& format, std::ostream& out) {
  if (format != "csv") {
    throw deck::InputError(
        fmt::format("the job {} has no {} format; use csv or json", results.job, format));
  }
  constexpr std::size_t kBlockBytes = 1 << 22;
  store::RowReader const values(store::results_path(output), "/values");
  store::RowReader const done(store::results_path(output), rows::kDone);
  std::size_t const width = values.shape().back() * values.element_bytes();
  u64 const length = values.row_bytes() / width;
  u64 const block = 1 + kBlockBytes / values.row_bytes();
  if (values.shape().size() == 2) out << "value\n";
  for (u64 first = 0; first < values.shape()[0]; first += block) {
    u64 const count = std::min(block, values.shape()[0] - first);
    store::Bytes const bytes = values.read(first, count);
    store::Bytes const is_done = done.read(first, count);
    for (u64 i = 0; i < count * length; ++i) {
      out << (is_done[i / length] == 0
                  ? "#N/A"
                  : text_of({&bytes[i * width], width}, values.element_bytes() == 1))
          << ((i + 1) % length == 0 ? '\n' : ',');
    }
  }
}

}  // namespace cyclotome::workloads::numbers
