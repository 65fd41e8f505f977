// Squaring modulo 2^p - 1 by a weighted transform in any ring: a row pass and a column pass for
// each squaring, with no fence or allocation between them.
#pragma once

#include <map>
#include <stdexcept>
#include <tuple>
#include <utility>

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
    zeros_ = new_spectrum(arena, 1);
  }

  [[nodiscard]] ColumnTransform<Scalar> const& columns() const { return columns_; }

  void reserve(Operand operand, device::Arena& arena) {
    if (!spectra_.contains(operand)) spectra_[operand] = new_spectrum(arena, rows_.teams);
  }

  /// For the next run that is not a squaring. The transform is linear, so spectra subtract.
  void select(Operand operand, std::optional<Operand> subtrahend) {
    rows_.spectrum = spectra_.at(operand);
    rows_.subtrahend = subtrahend ? spectra_.at(*subtrahend) : zeros_;
    rows_.subtrahend_mask = subtrahend ? ~0 : 0;
  }

  void run(device::Space const& space, RowMode mode) {
    run_middle(space, Direction::forward);
    rows_.mode = mode;
    device::launch("cyclotome::mersenne::rows", space, rows_.teams, rows_);
    if (mode != RowMode::keep_spectrum) run_middle(space, Direction::inverse);
  }

 private:
  static Complex<Scalar>* new_spectrum(device::Arena& arena, std::size_t tiles) {
    return arena.zeros<Complex<Scalar>>("cyclotome::mersenne::spectrum",
                                        tiles * RowPass<Scalar>::kTileSize);
  }

  void run_middle(device::Space const& space, Direction direction) {
    middle_.direction = direction;
    if (middle_.teams > 0)
      device::launch("cyclotome::mersenne::middle", space, middle_.teams, middle_);
  }

  RowPass<Scalar> rows_{};
  MiddlePass<Scalar> middle_{};
  ColumnTransform<Scalar> columns_{};
  std::map<Operand, Complex<Scalar>*> spectra_;
  Complex<Scalar> const* zeros_;
};

template <class Ring, class... Scalars>
class TransformSquarer final : public Squarer {
 public:
  TransformSquarer(device::Space const& space, u32 exponent, Shape const& shape)
      : shape_(shape),
        layout_(exponent, shape.words()),
        space_(space),
        arena_(space_),
        fields_(FieldPasses<Scalars>(shape, arena_)...),
        board_(Kokkos::view_alloc(space_, "cyclotome::mersenne::board"), 1),
        columns_(plan_columns()) {}

  [[nodiscard]] Transform transform() const override { return shape_.transform; }
  [[nodiscard]] int length() const override { return shape_.words(); }
  /// Long enough that waiting for the device once in so many costs under 0.1%.
  [[nodiscard]] u64 stride() const override {
    return 1 + (u64{1} << (device::kIsGpu ? 31 : 22)) /
                   (layout_.count + (device::kIsGpu ? 1 << 20 : 0));
  }

  std::function<void(Register)> stage(mpz_class const& value) override {
    return [this, digits = to_digits<Digit>(value, layout_)](Register target) {
      settle();
      device::upload(space_, digits, writable(target));
    };
  }

  Residue fetch(Register source) override {
    settle();
    return std::async(
        std::launch::deferred,
        [digits = device::download(space_, residues_.at(source)), layout = layout_]() mutable {
          return from_digits(std::exchange(digits, {}), layout);
        });
  }

  void copy(Register target, Register source) override {
    settle();
    Kokkos::deep_copy(space_, writable(target), residues_.at(source));
  }

  void square(Register x, Coda const& coda) override {
    bring(x);
    run_rows(RowMode::square);
    leave_unsettled(x, coda);
  }

  void prepare(Operand target, Register source) override {
    settle();
    bring(source);
    (std::get<FieldPasses<Scalars>>(fields_).reserve(target, arena_), ...);
    (std::get<FieldPasses<Scalars>>(fields_).select(target, std::nullopt), ...);
    run_rows(RowMode::keep_spectrum);
  }

  void multiply(Register x, Operand y, std::optional<Operand> z) override {
    (std::get<FieldPasses<Scalars>>(fields_).select(y, z), ...);
    bring(x);
    run_rows(RowMode::multiply);
    leave_unsettled(x, {});
  }

  void settle() override {
    if (auto const x = std::exchange(unsettled_, std::nullopt)) run_columns(ColumnMode::finish, *x);
  }

  double margin_so_far() override {
    CarryMail::Board const board = device::download(space_, board_).front();
    if (board.timed_out != 0)
      throw std::runtime_error("the device stalled: a team's carries never came");
    return Ring::margin(board.worst_margin);
  }

 private:
  using Digit = typename Ring::Digit;
  using Digits = device::Array<Digit>;

  Digits const& writable(Register target) {
    auto const [digits, is_new] = residues_.try_emplace(target);
    if (is_new) {
      digits->second =
          Digits(Kokkos::view_alloc(space_, "cyclotome::mersenne::residue"), layout_.count);
    }
    return digits->second;
  }

  /// Leaves x in the matrix, with its columns transformed.
  void bring(Register x) {
    bool const is_there = unsettled_ == x;
    if (!is_there) settle();
    unsettled_.reset();
    run_columns(is_there ? ColumnMode::step : ColumnMode::start, x);
  }

  /// A product's column pass waits for the next operation, which it may also start.
  void leave_unsettled(Register x, Coda const& coda) {
    unsettled_ = x;
    int const word = layout_.word_of(coda.bit);
    columns_.multiplier = coda.multiplier;
    columns_.addend_tile =
        coda.addend == 0 ? -1 : word / columns_.weights.tile_words % columns_.mail.tiles;
    columns_.addend_word = word;
    columns_.addend = coda.addend * (Digit{1} << (coda.bit - layout_.first_bit(word)));
  }

  ColumnPlan<Ring, Scalars...> plan_columns() {
    int const tiles = shape_.points() / (shape_.radix * device::kLanes);
    auto* const boxes = arena_.zeros<i64>("cyclotome::mersenne::carries",
                                          std::size_t{kInnerRadix} * device::kLanes * tiles);
    return {{std::get<FieldPasses<Scalars>>(fields_).columns()}...,
            ColumnWeights<Ring>::make(shape_, layout_, tiles, arena_),
            CarryMail{boxes, board_.data(), tiles},
            ntt::MiddleRadix{shape_.column_log()}};
  }

  void run_rows(RowMode mode) { (std::get<FieldPasses<Scalars>>(fields_).run(space_, mode), ...); }

  void run_columns(ColumnMode mode, Register x) {
    columns_.mode = mode;
    columns_.residue = residues_.at(x).data();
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
  std::map<Register, Digits> residues_;
  std::optional<Register> unsettled_;
};

}  // namespace cyclotome::mersenne
