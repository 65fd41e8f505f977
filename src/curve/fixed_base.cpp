#include "cyclotome/curve/fixed_base.hpp"

#include <stdexcept>

#include "cyclotome/curve/batch.hpp"
#include "cyclotome/curve/glv.hpp"
#include "cyclotome/device/for_each.hpp"

namespace cyclotome::curve {
namespace {

// In Fp products.
constexpr double kAdditionCost = 10;
constexpr double kEntryCost = 31;
/// The table is built in slabs, since an entry is half as large again before it is normalised.
constexpr i64 kSlabEntries = device::kIsGpu ? 1 << 22 : 1 << 16;

CYCLOTOME_INLINE int windows(int width) { return (HalfScalar::kBits + width - 1) / width; }

/// Entry e of the table is (e mod 2^log + 1) times point e / 2^log. A thread fills a run of them.
struct FillSlab {
  Array<Affine> points;
  Array<G1> slab;
  i64 first_entry;
  int log;
  int run;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    i64 const entry = first_entry + thread * run;
    Affine const point = points(entry >> log);
    G1 multiple = small_multiple(point, entry & ((1 << log) - 1));
    for (int i = 0; i < run; ++i) slab(thread * run + i) = multiple = multiple + point;
  }
};

struct SplitScalars {
  Array<Fr> scalars;
  Array<SplitScalar> split;
  CYCLOTOME_INLINE void operator()(i64 i) const { split(i) = SplitScalar::of(scalars(i)); }
};

/// Straus's method: a column's terms share their doublings, and so do both halves of each scalar.
struct SumColumns {
  Array<Affine> multiples;
  Array<SplitScalar> scalars;
  Array<G1> sums;
  i64 points;
  int columns;
  int width;

  struct Term {
    Affine const* multiple;
    bool is_negative;
  };

  [[nodiscard]] CYCLOTOME_INLINE Term look_up(i64 point, int digit) const {
    if (digit == 0) return {};
    Affine const* const multiple =
        &multiples((point << (width - 1)) + (digit < 0 ? -digit : digit) - 1);
    device::prefetch(multiple);
    device::prefetch(reinterpret_cast<char const*>(multiple + 1) - 1);
    return {multiple, digit < 0};
  }

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    SplitScalar const* const matrix = &scalars(thread / columns * points);
    // The sum is mapped by 1 / lambda while it takes the second halves: two products a window, and
    // not one for each term.
    Fp const inverse_beta = beta().squared();
    G1 sum{};
    for (int step = 2 * windows(width) - 1; step >= 0; --step) {
      int const half = step % 2;
      for (int bit = 0; bit < width * half && !sum.is_infinity(); ++bit) sum = sum.doubled();
      sum.x = sum.x * (half == 1 ? inverse_beta : beta());
      RunningSum running(sum);
      // Each term is looked up a turn early, so that it comes from memory during an addition.
      Term waiting{};
      for (i64 point = thread % columns; point < points + columns; point += columns) {
        Term const term = waiting;
        if (point < points)
          waiting = look_up(point, matrix[point].half[half].digit(step / 2, width));
        if (term.multiple != nullptr)
          running.add(term.is_negative ? -*term.multiple : *term.multiple);
      }
      sum = running.total();
    }
    sums(thread) = sum;
  }
};

}  // namespace

int FixedBaseTable::best_width(std::size_t points, double uses, double max_bytes) {
  auto const cost = [&](int width) {
    return kEntryCost * (1 << (width - 1)) + uses * kAdditionCost * 2 * windows(width);
  };
  int best = 1;
  for (int width = 2; width <= kMaxWidth; ++width) {
    if (static_cast<double>(points * sizeof(Affine) << (width - 1)) <= max_bytes &&
        cost(width) < cost(best))
      best = width;
  }
  return best;
}

FixedBaseTable::FixedBaseTable(device::Space const& space, Array<Affine> const& points, int width)
    : space_(space), points_(static_cast<i64>(points.size())), width_(width) {
  if (width < 1 || width > kMaxWidth)
    throw std::invalid_argument("a table's width must be from 1 to 16");
  i64 const entries = points_ << (width - 1);
  multiples_ = device::uninitialized<Affine>("cyclotome::curve::table", entries);
  auto const buffer =
      device::uninitialized<G1>("cyclotome::curve::slab", std::min(entries, kSlabEntries));
  int const run = std::min(1 << (width - 1), 64);
  for (i64 first = 0; first < entries; first += kSlabEntries) {
    i64 const count = std::min(entries - first, kSlabEntries);
    Array<G1> const slab(buffer.data(), count);
    device::for_each("cyclotome::curve::fill_table", space_, count / run,
                     FillSlab{points, slab, first, width - 1, run});
    normalize(space_, slab, Array<Affine>(multiples_.data() + first, count));
  }
  space_.fence();
}

void FixedBaseTable::sum_columns(Array<Fr> const& scalars, int columns,
                                 Array<G1> const& sums) const {
  if (columns < 1 || points_ % columns != 0 || sums.size() % columns != 0 ||
      scalars.size() != sums.size() / columns * points_) {
    throw std::invalid_argument("the scalars and sums do not fit the table's points");
  }
  auto const split =
      device::uninitialized<SplitScalar>("cyclotome::curve::split_scalars", scalars.size());
  device::for_each("cyclotome::curve::split_scalars", space_, scalars.size(),
                   SplitScalars{scalars, split});
  device::for_each("cyclotome::curve::sum_columns", space_, sums.size(),
                   SumColumns{multiples_, split, sums, points_, columns, width_});
}

}  // namespace cyclotome::curve
