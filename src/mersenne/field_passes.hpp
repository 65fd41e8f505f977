// The passes that one field makes by itself, with the operands that it keeps.
#pragma once

#include <map>

#include "cyclotome/device/launch.hpp"
#include "cyclotome/mersenne/squarer.hpp"
#include "mersenne/column_transform.hpp"
#include "mersenne/middle_pass.hpp"
#include "mersenne/row_pass.hpp"

namespace cyclotome::mersenne {

inline constexpr char const* kRowsLabel = "cyclotome::mersenne::rows";

template <class Scalar>
class FieldPasses {
 public:
  FieldPasses(Shape const& shape, device::Arena& arena) {
    TwiddleMaker<Scalar> const twiddles(shape.points(), arena);
    rows_ = RowPass<Scalar>::make(shape, twiddles, arena);
    middle_ = MiddlePass<Scalar>::make(shape, rows_.matrix, twiddles, arena);
    columns_ = ColumnTransform<Scalar>::make(shape, rows_.matrix, twiddles);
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
    run_middle(space, Direction::forward);
    device::launch(kRowsLabel, space, rows_, order);
    if (order.mode != RowMode::keep_spectrum) run_middle(space, Direction::inverse);
  }

 private:
  static Complex<Scalar>* new_spectrum(device::Arena& arena, std::size_t tiles) {
    return arena.zeros<Complex<Scalar>>("cyclotome::mersenne::spectrum",
                                        tiles * RowPass<Scalar>::kTileSize);
  }

  void run_middle(device::Space const& space, Direction direction) {
    middle_.direction = direction;
    device::launch("cyclotome::mersenne::middle", space, middle_.teams, middle_);
  }

  RowPass<Scalar> rows_{};
  MiddlePass<Scalar> middle_{};
  ColumnTransform<Scalar> columns_{};
  std::map<Operand, Complex<Scalar>*> spectra_;
  Complex<Scalar> const* zeros_;
};

}  // namespace cyclotome::mersenne
