// Squaring modulo 2^p - 1 by a weighted transform in any ring: a row pass and a column pass for
// each squaring, with no fence or allocation between them.
#pragma once

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "mersenne/column_pass.hpp"
#include "mersenne/field_passes.hpp"
#include "mersenne/transform_squarers.hpp"

namespace cyclotome::mersenne {

template <class Ring, class... Scalars>
class TransformSquarer final : public Marcher {
 public:
  TransformSquarer(device::Space const& space, u32 exponent, Shape const& shape)
      : shape_(shape),
        layout_(exponent, shape.words()),
        space_(space),
        arena_(space_),
        boards_(Kokkos::view_alloc(space_, "cyclotome::mersenne::boards"), 2),
        fields_(FieldPasses<Scalars>(shape, boards_.data() + 1, arena_)...),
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
    run({bring(x), {RowOrder<Scalars>{RowMode::square}...}});
    leave_unsettled(x, coda);
  }

  void prepare(Operand target, Register source) override {
    settle();
    run({bring(source), {field<Scalars>().keeping(target, arena_)...}});
  }

  void multiply(Register x, Operand y, std::optional<Operand> z) override {
    RowOrders const rows{field<Scalars>().multiplying(y, z)...};
    run({bring(x), rows});
    leave_unsettled(x, {});
  }

  void settle() override {
    if (auto const x = std::exchange(unsettled_, std::nullopt))
      run({columns_of(*x, ColumnMode::finish), {}});
  }

  double margin_so_far() override {
    std::vector<Board> const boards = device::download(space_, boards_);
    if (std::ranges::any_of(boards, &Board::timed_out))
      throw std::runtime_error("the device stalled: a team waited in vain for another");
    return Ring::margin(boards.front().worst_margin);
  }

  void defer() override { defers_ = true; }
  [[nodiscard]] std::size_t backlog() const override { return backlog_.size(); }

  void march(std::span<Marcher* const> alike, std::size_t steps) override {
    std::vector<TransformSquarer*> all;
    for (Marcher* const one : alike) all.push_back(static_cast<TransformSquarer*>(one));
    std::tuple const rows{abreast<RowPass<Scalars>>(
        all, steps, row_memory_[sizeof(Scalars) == 8 ? 0 : 1],
        [](TransformSquarer& one) { return one.template field<Scalars>().rows(); },
        [](Step const& step) { return std::get<RowOrder<Scalars>>(step.rows); })...};
    with_columns(typename Ring::Radices{}, [&]<class Pass>(Pass const& /*own*/) {
      auto const columns = abreast<Pass>(
          all, steps, column_memory_, [](TransformSquarer& one) { return Pass{one.columns_}; },
          [](Step const& step) { return step.columns; });
      for (std::size_t step = 0; step < steps; ++step) {
        columns.launch(kColumnsLabel, step);
        std::apply([&](auto const&... each) { (each.launch(kRowsLabel, step), ...); }, rows);
      }
    });
    for (TransformSquarer* const one : all) {
      auto const first = one->backlog_.begin();
      one->backlog_.erase(first, first + std::min(steps, one->backlog()));
    }
  }

 private:
  using Digit = Ring::Digit;
  using Digits = device::Array<Digit>;
  using RowOrders = std::tuple<RowOrder<Scalars>...>;
  static constexpr char const* kColumnsLabel = "cyclotome::mersenne::columns";

  struct Step {
    ColumnOrder<Digit> columns;
    RowOrders rows;
  };

  template <class Scalar>
  FieldPasses<Scalar>& field() {
    return std::get<FieldPasses<Scalar>>(fields_);
  }

  Digits const& writable(Register target) {
    auto const [digits, is_new] = residues_.try_emplace(target);
    if (is_new) {
      digits->second =
          Digits(Kokkos::view_alloc(space_, "cyclotome::mersenne::residue"), layout_.count);
    }
    return digits->second;
  }

  [[nodiscard]] ColumnOrder<Digit> columns_of(Register x, ColumnMode mode) const {
    int const word = layout_.word_of(coda_.bit);
    return {residues_.at(x).data(),
            mode,
            coda_.multiplier,
            coda_.addend == 0 ? -1 : word / columns_.weights.tile_words % columns_.mail.tiles,
            word,
            coda_.addend * (Digit{1} << (coda_.bit - layout_.first_bit(word)))};
  }

  /// The pass that leaves x in the matrix, with its columns transformed.
  ColumnOrder<Digit> bring(Register x) {
    bool const is_there = unsettled_ == x;
    if (!is_there) settle();
    unsettled_.reset();
    return columns_of(x, is_there ? ColumnMode::step : ColumnMode::start);
  }

  /// A product's column pass waits for the next operation, which it may also start.
  void leave_unsettled(Register x, Coda const& coda) {
    unsettled_ = x;
    coda_ = coda;
  }

  ColumnPlan<Ring, Scalars...> plan_columns() {
    int const tiles = shape_.points() / (shape_.radix * device::kLanes);
    return {{field<Scalars>().columns()}...,
            ColumnWeights<Ring>::make(shape_, layout_, tiles, arena_),
            CarryMail::make(tiles, boards_.data(), arena_),
            ntt::MiddleRadix{shape_.column_log()}};
  }

  /// Calls f with the column pass of this shape's radix.
  template <int... Radix, class F>
  void with_columns(std::integer_sequence<int, Radix...> /*radices*/, F const& f) const {
    ((Radix == shape_.radix ? f(ColumnPass<Ring, Radix, Scalars...>{columns_}) : void()), ...);
  }

  void run(Step const& step) {
    if (defers_) return backlog_.push_back(step);
    with_columns(typename Ring::Radices{}, [&](auto const& pass) {
      device::launch(kColumnsLabel, space_, pass, step.columns);
    });
    (field<Scalars>().run(space_, std::get<RowOrder<Scalars>>(step.rows)), ...);
  }

  /// A squarer whose backlog ends sooner is idle for the rest of the steps.
  template <class Pass, class PassOf, class OrderOf>
  device::Abreast<Pass> abreast(std::vector<TransformSquarer*> const& all, std::size_t steps,
                                device::Array<char>& memory, PassOf const& pass_of,
                                OrderOf const& order_of) const {
    std::vector<Pass> passes;
    std::vector<typename Pass::Order> orders(steps * all.size());
    for (TransformSquarer* const one : all) {
      for (std::size_t step = 0; step < std::min(steps, one->backlog()); ++step)
        orders[step * all.size() + passes.size()] = order_of(one->backlog_[step]);
      passes.push_back(pass_of(*one));
    }
    return {space_, passes, orders, memory};
  }

  Shape shape_;
  WordLayout layout_;
  device::Space space_;
  device::Arena arena_;
  device::Array<Board> boards_;  ///< the column pass's, and the row passes'
  std::tuple<FieldPasses<Scalars>...> fields_;
  ColumnPlan<Ring, Scalars...> columns_;
  std::map<Register, Digits> residues_;
  std::optional<Register> unsettled_;
  Coda coda_;  ///< of the unsettled product

  bool defers_ = false;
  std::deque<Step> backlog_;
  device::Array<char> column_memory_;
  device::Array<char> row_memory_[2];
};

}  // namespace cyclotome::mersenne
