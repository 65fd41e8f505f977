#include "cyclotome/curve/fixed_base.hpp"

#include <stdexcept>

#include "cyclotome/curve/glv.hpp"
#include "cyclotome/device/for_each.hpp"

namespace cyclotome::curve {
namespace {

using device::Array;

// In Fp products.
constexpr double kAdditionCost = 9;
constexpr double kEntryCost = 8;
/// Entries share an inversion, which is 500 products, as far as that leaves so many threads.
constexpr i64 kMaxShared = 1024;
constexpr i64 kLeastThreads = device::kIsGpu ? 1 << 16 : 1;

CYCLOTOME_INLINE int windows(int width) { return (HalfScalar::kBits + width - 1) / width; }

/// Entry e of the table is (e mod 2^log + 1) times point e / 2^log.
struct StartTable {
  Array<Affine> points;
  Affine* table;
  int log;
  CYCLOTOME_INLINE void operator()(i64 i) const { table[i << log] = points(i); }
};

/// Adds the last of each point's 2^known_log multiples to each of them. The sums are affine, and a
/// thread's share one inversion, by Montgomery's trick. G1's order is prime and large, so no sum
/// of finite points is infinite.
struct DoubleTable {
  Affine* table;
  int log;
  int known_log;
  i64 sums;
  i64 threads;

  struct Operands {
    Affine const& first;
    Affine const& second;
    Affine& sum;

    [[nodiscard]] CYCLOTOME_INLINE bool is_tangent() const { return &first == &second; }
    [[nodiscard]] CYCLOTOME_INLINE Fp run() const {
      return is_tangent() ? first.y.times<2>() : second.x - first.x;
    }
  };

  [[nodiscard]] CYCLOTOME_INLINE Operands operands(i64 i) const {
    Affine* const multiples = table + (i >> known_log << log);
    i64 const known = i64{1} << known_log;
    return {multiples[i & (known - 1)], multiples[known - 1], multiples[known + (i & (known - 1))]};
  }

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    Fp product = Fp::one();
    i64 i = thread;
    for (; i < sums; i += threads) {
      Operands const at = operands(i);
      Fp const run = at.run();
      at.sum.x = product;
      if (!run.is_zero()) product = product * run;
    }
    Fp inverse = product.inverse();
    while ((i -= threads) >= 0) {
      Operands const at = operands(i);
      Fp const run = at.run();
      if (run.is_zero()) {
        at.sum = {};
        continue;
      }
      Fp const reciprocal = inverse * at.sum.x;
      inverse = inverse * run;
      Fp const slope = reciprocal * (at.is_tangent() ? at.first.x.squared().times<3>()
                                                     : at.second.y - at.first.y);
      Fp const x = slope.squared() - at.first.x - at.second.x;
      at.sum = {x, slope * (at.first.x - x) - at.first.y};
    }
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
  multiples_ = device::uninitialized<Affine>("cyclotome::curve::table", points_ << (width - 1));
  device::for_each("cyclotome::curve::start_table", space_, points_,
                   StartTable{points, multiples_.data(), width - 1});
  for (int known_log = 0; known_log < width - 1; ++known_log) {
    i64 const sums = points_ << known_log;
    i64 const threads = std::max(std::min(sums, kLeastThreads), sums / kMaxShared);
    device::for_each("cyclotome::curve::double_table", space_, threads,
                     DoubleTable{multiples_.data(), width - 1, known_log, sums, threads});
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
