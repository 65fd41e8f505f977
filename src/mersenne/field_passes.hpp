// The passes that one field makes by itself, with the operands that it keeps.
#pragma once

#include <map>
#include <optional>

#include "cyclotome/device/launch.hpp"
#include "cyclotome/mersenne/squarer.hpp"
#include "mersenne/column_transform.hpp"
#include "mersenne/long_row_pass.hpp"

namespace cyclotome::mersenne {

inline constexpr char const* kRowsLabel = "cyclotome::mersenne::rows";

template <class Scalar>
class FieldPasses {
 public:
  FieldPasses(Shape const& shape, Board* board, device::Arena& arena) {
    TwiddleMaker<Scalar> const twiddles(shape.points(), arena);
    auto const pairs = RowPairs::of<Scalar>(shape);
    auto const matrix = pairs.template new_matrix<Scalar>(arena);
    rows_ = RowPass<Scalar>::make(shape, pairs, matrix, twiddles);
    if (shape.has_middle_pass()) {
      long_rows_ = {rows_, MiddleStep<Scalar>::make(shape, pairs, matrix, twiddles), board,
                    arena.zeros<u32>("cyclotome::mersenne::finished", rows_.teams)};
    }
    columns_ = ColumnTransform<Scalar>::make(shape, pairs, matrix, twiddles, arena);
    zeros_ = new_spectrum(arena, 1);
  }

  [[nodiscard]] RowPass<Scalar> const& rows() const { return rows_; }
  [[nodiscard]] ColumnTransform<Scalar> const& columns() const { return columns_; }

  RowOrder<Scalar> keeping(Operand operand, device::Arena& arena) {
    if (!spectra_.contains(operand)) spectra_[operand] = new_spectrum(arena, rows_.teams);
    return {RowMode::keep_spectrum, 0, spectra_.at(operand)};
  }

  /// The transform is linear, so spectra subtract.
  [[nodiscard]] RowOrder<Scalar> multiplying(Operand operand,
                                             std::optional<Operand> subtrahend) const {
    return {RowMode::multiply, subtrahend ? ~0 : 0, spectra_.at(operand),
            subtrahend ? spectra_.at(*subtrahend) : zeros_};
  }

  void run(device::Space const& space, RowOrder<Scalar> const& order) {
    if (order.mode == RowMode::idle) return;
    if (long_rows_) {
      ++long_rows_->launches;
      device::launch(kRowsLabel, space, *long_rows_, order);
    } else {
      device::launch(kRowsLabel, space, rows_, order);
    }
  }

 private:
  static Complex<Scalar>* new_spectrum(device::Arena& arena, std::size_t tiles) {
    return arena.zeros<Complex<Scalar>>("cyclotome::mersenne::spectrum",
                                        tiles * RowPass<Scalar>::kTileSize);
  }

  RowPass<Scalar> rows_{};
  std::optional<LongRowPass<Scalar>> long_rows_;
  ColumnTransform<Scalar> columns_{};
  std::map<Operand, Complex<Scalar>*> spectra_;
  Complex<Scalar> const* zeros_;
};

}  // namespace cyclotome::mersenne
