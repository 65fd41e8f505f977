// Squaring modulo 2^p - 1 by a weighted transform in any ring: a row pass and a column pass for
// each squaring, with no fence or allocation between them.
#pragma once

#include <map>
#include <stdexcept>
#include <tuple>

#include "cyclotome/mersenne/squarer.hpp"
#include "mersenne/column_pass.hpp"
#include "mersenne/middle_pass.hpp"
#include "mersenne/row_pass.hpp"

namespace cyclotome::mersenne {

/// The passes that one field makes by itself.
template <class Scalar>
class FieldPasses {
 public:
  FieldPasses(Shape const& shape, device::Arena& arena) {
    TwiddleMaker<Scalar> const twiddles(shape.points(), arena);
    rows_ = RowPass<Scalar>::make(shape, twiddles, arena);
    middle_ = MiddlePass<Scalar>::make(shape, rows_.matrix, twiddles, arena);
    columns_ = ColumnTransform<Scalar>::make(shape, rows_.matrix, twiddles);
  }

  [[nodiscard]] ColumnTransform<Scalar> const& columns() const { return columns_; }

  void run(device::Space const& space, RowMode mode, device::Arena& arena) {
    if (mode != RowMode::square && rows_.spectrum == nullptr) {
      rows_.spectrum = arena.zeros<Complex<Scalar>>(
          "cyclotome::mersenne::spectrum", std::size_t{RowPass<Scalar>::kTileSize} * rows_.teams);
    }
    run_middle(space, Direction::forward);
    rows_.mode = mode;
    device::launch("cyclotome::mersenne::rows", space, rows_.teams, rows_);
    if (mode != RowMode::keep_spectrum) run_middle(space, Direction::inverse);
  }

 private:
  void run_middle(device::Space const& space, Direction direction) {
    middle_.direction = direction;
    if (middle_.teams > 0)
      device::launch("cyclotome::mersenne::middle", space, middle_.teams, middle_);
  }

  RowPass<Scalar> rows_{};
  MiddlePass<Scalar> middle_{};
  ColumnTransform<Scalar> columns_{};
};

template <class Ring, class... Scalars>
class TransformSquarer final : public Squarer {
 public:
  TransformSquarer(u32 exponent, Shape const& shape)
      : shape_(shape),
        layout_(exponent, shape.words()),
        arena_(space_),
        fields_(FieldPasses<Scalars>(shape, arena_)...),
        board_("cyclotome::mersenne::board", 1),
        columns_(plan_columns()) {}

  [[nodiscard]] Transform transform() const override { return shape_.transform; }
  [[nodiscard]] int length() const override { return shape_.words(); }

  void load(Register target, mpz_class const& value) override {
    auto const [residue, is_new] = residues_.try_emplace(target);
    if (is_new) residue->second = Residue("cyclotome::mersenne::residue", layout_.count);
    device::upload(space_, to_digits<Digit>(value, layout_), residue->second);
  }

  mpz_class store(Register source) override {
    return from_digits(device::download(space_, residues_.at(source)), layout_);
  }

  void square(Register x, u64 times, int addend, SquaringObserver const& observer) override {
    if (times == 0) return;
    // Some tens of milliseconds, so that looking at the margin costs under 0.1%.
    u64 const stride = 1 + (u64{1} << (device::kIsGpu ? 31 : 22)) /
                               (layout_.count + (device::kIsGpu ? 1 << 20 : 0));
    run_columns(ColumnMode::start, x);
    for (u64 done = 1; done <= times; ++done) {
      run_rows(RowMode::square);
      run_columns(done == times ? ColumnMode::finish : ColumnMode::step, x, addend);
      if (done % stride != 0 && done != times) continue;
      if (!within_margin()) return;
      if (observer) observer((done - 1) % stride + 1);
    }
  }

  void multiply(Register x, Register y) override {
    run_columns(ColumnMode::start, y);
    run_rows(RowMode::keep_spectrum);
    run_columns(ColumnMode::start, x);
    run_rows(RowMode::multiply);
    run_columns(ColumnMode::finish, x);
  }

  double margin() override {
    CarryMail::Board const board = device::download(space_, board_).front();
    if (board.timed_out != 0)
      throw std::runtime_error("the device stalled: a team's carries never came");
    return Ring::margin(board.worst_margin);
  }

 private:
  using Digit = typename Ring::Digit;
  using Residue = device::Array<Digit>;

  ColumnPlan<Ring, Scalars...> plan_columns() {
    int const tiles = shape_.points() / (shape_.radix * device::kLanes);
    auto* const boxes = arena_.zeros<i64>("cyclotome::mersenne::carries",
                                          std::size_t{kInnerRadix} * device::kLanes * tiles);
    return {{std::get<FieldPasses<Scalars>>(fields_).columns()}...,
            ColumnWeights<Ring>::make(shape_, layout_, tiles, arena_),
            CarryMail{boxes, board_.data(), tiles},
            ntt::MiddleRadix{shape_.column_log()}};
  }

  void run_rows(RowMode mode) {
    (std::get<FieldPasses<Scalars>>(fields_).run(space_, mode, arena_), ...);
  }

  void run_columns(ColumnMode mode, Register x, int addend = 0) {
    columns_.mode = mode;
    columns_.residue = residues_.at(x).data();
    columns_.addend = addend;
    launch_columns(typename Ring::Radices{});
  }

  template <int... Radix>
  void launch_columns(std::integer_sequence<int, Radix...> /*radices*/) {
    ((Radix == shape_.radix ? launch_columns<Radix>() : void()), ...);
  }
  template <int Radix>
  void launch_columns() {
    device::launch("cyclotome::mersenne::columns", space_, columns_.teams(),
                   ColumnPass<Ring, Radix, Scalars...>{columns_});
  }

  Shape shape_;
  WordLayout layout_;
  device::Space space_;
  device::Arena arena_;
  std::tuple<FieldPasses<Scalars>...> fields_;
  device::Array<CarryMail::Board> board_;
  ColumnPlan<Ring, Scalars...> columns_;
  std::map<Register, Residue> residues_;
};

}  // namespace cyclotome::mersenne
