#include "cyclotome/ntt/transformer.hpp"

#include "cyclotome/device/staging.hpp"
#include "cyclotome/ntt/plan.hpp"
#include "ntt/codec.hpp"
#include "ntt/evaluation.hpp"

namespace cyclotome::ntt {
namespace {

using device::Staging;
using Bytes = device::Array<std::uint8_t>;

constexpr int kAttempts = 3;

/// Enough to fill a GPU and hide a launch. On a CPU, few enough to stay in the cache.
std::size_t piece_rows(Task const& task) {
  std::size_t const bytes = device::kIsGpu ? 16 << 20 : 1 << 20;
  return std::max<std::size_t>(bytes / task.element_bytes() / task.length, 1);
}

template <class Element>
class FieldTransformer final : public Transformer {
 public:
  explicit FieldTransformer(Task const& task) : task_(task), space_(staging_.kernels()) {
    std::optional<Domain> domain;
    if (task.operation != Operation::bit_reverse)
      plan_.emplace(space_, domain.emplace(task.domain()), task.backend);
    if (is_product()) task_.order = plan_->fastest_order();
    if (task.checks_output) check_.emplace(space_, task.modulus, task.length, domain, task_.order);
  }

  int run(std::span<std::uint8_t const> input, std::span<std::uint8_t const> other,
          std::span<std::uint8_t> output) override {
    if (input.size() % row_bytes() != 0 || output.size() != input.size() ||
        other.size() != (task_.operation == Operation::convolve ? input.size() : 0))
      throw std::invalid_argument("the arrays do not hold equally many whole rows");
    for (int failures = 0; failures < kAttempts; ++failures) {
      attempt(input, other, output);
      if (!check_ || check_->cancels()) return failures;
    }
    throw std::runtime_error("a batch of transforms failed its check three times in a row");
  }

  std::function<void(u64)> workout(std::span<std::uint8_t const> input) override {
    check_.reset();
    std::array<Rows, 2> operands;
    for (int i = 0; i < (task_.operation == Operation::convolve ? 2 : 1); ++i) {
      Bytes const sent = staging_.send(input.data(), input.size(), slots_[0].held[i]);
      Kokkos::fence();
      operands[i] = decoded_[i].decode(space_, sent);
    }
    return [this, operands](u64 count) {
      for (u64 i = 0; i < count; ++i) apply(operands[0], operands[1]);
      space_.fence();
    };
  }

 private:
  using Rows = device::Array<Element>;

  /// Both hold the input, and then the other.
  struct Slot {
    Bytes held[2];
    Bytes sent[2];
  };

  [[nodiscard]] bool is_product() const {
    return task_.operation == Operation::convolve || task_.operation == Operation::square;
  }
  [[nodiscard]] std::size_t row_bytes() const { return task_.length * task_.element_bytes(); }

  void attempt(std::span<std::uint8_t const> input, std::span<std::uint8_t const> other,
               std::span<std::uint8_t> output) {
    std::size_t const width = row_bytes();
    auto const send = [&](Staging::Piece const& piece) {
      Slot& slot = slots_[piece.slot];
      for (int i = 0; i < (other.empty() ? 1 : 2); ++i) {
        slot.sent[i] = staging_.send((i == 0 ? input : other).data() + piece.first * width,
                                     piece.rows * width, slot.held[i]);
      }
    };
    auto const compute = [&](Staging::Piece const& piece) {
      Slot const& slot = slots_[piece.slot];
      try {
        apply(decoded_[0].decode(space_, slot.sent[0]),
              other.empty() ? Rows{} : decoded_[1].decode(space_, slot.sent[1]));
      } catch (curve::BadPoint const& bad) {
        throw BadElement(piece.first * task_.length + bad.index, bad.cause);
      }
      decoded_[0].encode(space_, slot.sent[0]);
    };
    staging_.run(
        input.size() / width, piece_rows(task_), send, compute, [&](Staging::Piece const& piece) {
          staging_.receive(output.data() + piece.first * width, slots_[piece.slot].sent[0]);
        });
  }

  void apply(Rows const& rows, Rows const& other) {
    if (task_.operation == Operation::forward) {
      forward(rows);
    } else if (task_.operation == Operation::inverse) {
      if (check_) check_->add_values(rows, 1);
      plan_->inverse(rows, task_.order);
      end_with_coefficients(rows, Order::natural);
    } else if (task_.operation == Operation::bit_reverse) {
      if (check_) check_->add_coefficients(rows, 1);
      bit_reverse(space_, rows, task_.length, task_.backend);
      end_with_coefficients(rows, Order::bit_reversed);
    } else if constexpr (!kIsPoint<Element>) {
      forward(rows);
      if (task_.operation == Operation::convolve) forward(other);
      Rows const& factor = task_.operation == Operation::convolve ? other : rows;
      if (check_) check_->add_products(rows, factor, 1);
      plan_->inverse_of_product(rows, factor, task_.order);
      end_with_coefficients(rows, Order::natural);
    }
  }

  void forward(Rows const& rows) {
    if (check_) check_->add_coefficients(rows, 1);
    plan_->forward(rows, task_.order);
    inject_fault(rows);
    if (check_) check_->add_values(rows, -1);
  }

  void end_with_coefficients(Rows const& rows, Order order) {
    inject_fault(rows);
    if (check_) check_->add_coefficients(rows, -1, order);
  }

  void inject_fault(Rows const& rows) {
    if (task_.injected_faults == 0) return;
    --task_.injected_faults;
    device::upload(space_, std::vector<Element>(1), rows);
  }

  Task task_;
  Staging staging_;
  device::Space space_;
  Slot slots_[Staging::kSlots];
  Decoded<Element> decoded_[2];
  std::optional<Evaluation<Element>> check_;
  std::optional<Plan<Element>> plan_;
};

std::size_t modulus_bits(Task const& task) { return mpz_sizeinbase(task.modulus.get_mpz_t(), 2); }

}  // namespace

Domain Task::domain() const {
  return (is_negacyclic ? Domain::negacyclic : Domain::cyclic)(modulus, length, generator)
      .coset(coset);
}

std::size_t Task::element_bytes() const {
  return on_points ? sizeof(curve::PointBytes) : (modulus_bits(*this) + 63) / 64 * 8;
}

double Task::device_bytes() const {
  auto const stored = static_cast<double>(element_bytes());
  double const scalar = on_points ? sizeof(curve::Fr) : modulus_bits(*this) <= 32 ? 4 : stored;
  // Points pass through their affine form, and an array is replaced before it is freed.
  double const element = on_points ? 2 * sizeof(curve::G1) + sizeof(curve::Affine) : scalar;
  double const decoded = element == stored && stored <= sizeof(u128) ? 0 : element;
  double const operands = operation == Operation::convolve ? 2 : 1;
  // At most: each direction's twiddles, a coset's factors, and the check's weights.
  double const tables = operation == Operation::bit_reverse ? 0
                        : operation == Operation::forward   ? 2
                        : operation == Operation::inverse   ? 3
                                                            : 4;
  // A GPU's spread twiddles of Fr take a quarter of a table, in each of two directions.
  bool const spreads = device::kIsGpu && tables > 0 && !on_points && modulus_bits(*this) > 128;
  double const piece = operands * (Staging::kSlots * stored + decoded) + element;
  return static_cast<double>(length) *
         (static_cast<double>(piece_rows(*this)) * piece + (tables + (spreads ? 0.5 : 0)) * scalar);
}

std::unique_ptr<Transformer> make_transformer(Task const& task) {
  require_field(task.modulus);
  if (task.on_points) {
    if (task.operation == Operation::convolve || task.operation == Operation::square)
      throw std::invalid_argument("points have no product");
    return std::make_unique<FieldTransformer<curve::G1>>(task);
  }
  std::size_t const bits = modulus_bits(task);
  if (bits <= 32) return std::make_unique<FieldTransformer<u32>>(task);
  if (bits <= 64) return std::make_unique<FieldTransformer<u64>>(task);
  if (bits <= 128) return std::make_unique<FieldTransformer<u128>>(task);
  return std::make_unique<FieldTransformer<curve::Fr>>(task);
}

}  // namespace cyclotome::ntt
