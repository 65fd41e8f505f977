#include "cyclotome/ntt/plan.hpp"

#include <map>
#include <optional>
#include <stdexcept>

#include "cyclotome/device/for_each.hpp"
#include "ntt/factors.hpp"
#include "ntt/plain_kernels.hpp"
#include "ntt/team_kernels.hpp"

namespace cyclotome::ntt {
namespace {

using device::Array;

/// Rows go through all their passes in groups of this size, which bounds the second array and on a
/// CPU keeps them in the cache.
constexpr u64 kGroupBytes = device::kIsGpu ? 256 << 20 : 256 << 10;

void require(bool condition, char const* problem) {
  if (!condition) throw std::invalid_argument(problem);
}

void require_rows(std::size_t size, u64 length, Order order) {
  require(order == Order::natural || std::has_single_bit(length),
          "only a power of two has a bit-reversed order");
  require(size % length == 0, "the array does not hold whole rows");
}

template <class Element>
void require_factors(Array<Element> const& rows, Array<Element> const& other) {
  require(!kIsPoint<Element>, "points have no product");
  require(rows.size() == other.size(), "the two arrays differ in size");
}

template <class Element>
mpz_class fitting(mpz_class const& modulus) {
  require(
      std::is_class_v<Element> ? modulus == bls12_381_r() : (modulus >> 8 * sizeof(Element)) == 0,
      "the modulus does not suit the plan's type of element");
  return modulus;
}

}  // namespace

template <class Element>
void bit_reverse(device::Space const& space, Array<Element> const& rows, u64 length,
                 Backend backend) {
  require(length <= kMaxLength, "rows hold 2^28 elements at most");
  require_rows(rows.size(), length, Order::bit_reversed);
  int const bits = std::countr_zero(length);
  if constexpr (!kIsPoint<Element>) {
    if (backend == Backend::staged && bits >= kReversalTileBits && rows.size() > 0)
      return TeamKernels<Element>::bit_reverse(space, rows.data(), rows.size(), bits);
  }
  device::for_each("cyclotome::ntt::swap_reversed", space, rows.size(),
                   SwapReversed<Element>{rows.data(), bits});
}

namespace detail {

/// What an inverse multiplies by: 1, 1 / length, or radix / length.
// NOLINTNEXTLINE(misc-use-internal-linkage): Engine, which a header names, holds it
enum class Scale { none, by_length, by_length_and_radix };

template <class Element>
class Engine {
 public:
  using Rows = Array<Element>;
  using Scalar = ScalarOf<Element>;

  struct Request {
    Direction direction;
    Order order;
    Scale scale = Scale::none;
    Element const* other = nullptr;

    [[nodiscard]] Route route() const {
      return order == Order::natural           ? Route::natural
             : direction == Direction::forward ? Route::to_bit_reversed
                                               : Route::from_bit_reversed;
    }
  };

  struct Staged {
    std::vector<Pass> passes;
    Array<Scalar> twiddles;
    Array<std::byte> spread;
  };

  Engine(device::Space const& space, Domain const& domain, Backend backend)
      : space_(space),
        domain_(domain),
        field_(fitting<Element>(domain.modulus())),
        length_(domain.length()),
        length_bits_(std::countr_zero(length_)),
        is_staged_(backend == Backend::staged && std::has_single_bit(length_)),
        roots_{powers(domain.root()), powers(domain.power(domain.root(), -1))} {}
  Engine(Engine const&) = delete;
  Engine& operator=(Engine const&) = delete;
  /// Queued kernels may still read the tables.
  ~Engine() { space_.fence(); }

  [[nodiscard]] u32 length() const { return length_; }

  void transform(Rows const& rows, Request request) {
    require_rows(rows.size(), length_, request.order);
    // NOLINTNEXTLINE(readability-static-accessed-through-instance)
    u64 const bytes = kGroupBytes * (device::kIsGpu ? 1 : space_.concurrency());
    u64 const group = std::max<u64>(bytes / sizeof(Element) / length_, 1) * length_;
    for (u64 first = 0; first < rows.size(); first += group) {
      Rows const some(rows.data() + first, std::min(group, rows.size() - first));
      if (!is_staged_) {
        run_reference(some, request);
      } else if constexpr (kIsPoint<Element>) {
        run_stages(some, request);
      } else {
        run_passes(some, request);
      }
      if (request.other != nullptr) request.other += some.size();
    }
  }

  Staged const& staged(Request const& request) {
    return cached(staged_, std::pair{request.direction, request.order}, [&] {
      Schedule const schedule = make_schedule(length_bits_, sizeof(Element), request.route());
      auto const twiddles = device::uninitialized<Scalar>("cyclotome::ntt::twiddles", length_);
      Powers<Scalar> const& powers = roots(request.direction);
      fill(twiddles.data(), 1, powers, field_.scalar(1), {});
      for (int stage = 0; stage < length_bits_; ++stage) {
        fill(twiddles.data() + (1 << stage), 1 << stage, powers,
             shift_power(request.direction, stage), schedule.exponents[stage]);
      }
      return Staged{schedule.passes, twiddles,
                    TeamKernels<Scalar>::spread(space_, twiddles.data(), spread_count())};
    });
  }

 private:
  template <class Key, class Value, class Make>
  static Value const& cached(std::map<Key, Value>& cache, Key const& key, Make const& make) {
    auto const found = cache.find(key);
    return (found != cache.end() ? found : cache.emplace(key, make()).first)->second;
  }

  [[nodiscard]] u32 spread_count() const { return length_ / kTwiddlesPerSpread; }

  void run_passes(Rows const& rows, Request const& request) {
    auto const& [passes, twiddles, spread] = staged(request);
    bool const is_shifted = request.direction == Direction::forward && domain_.shift() != 1;
    Element* between = rows.data();
    if (request.order == Order::natural && passes.size() > 1) between = spare(rows.size());
    for (Pass const& pass : passes) {
      bool const is_first = &pass == &passes.front();
      bool const is_last = &pass == &passes.back();
      PassData<Element> data{is_first ? rows.data() : between,
                             is_first ? request.other : nullptr,
                             is_last ? rows.data() : between,
                             static_cast<i64>(rows.size()),
                             twiddles.data(),
                             spread.data(),
                             spread_count(),
                             !is_shifted && request.other == nullptr,
                             is_last,
                             nullptr,
                             0};
      if (is_last && has_factors(request)) {
        Array<Scalar> const& table = factor_table(request.scale);
        data.factors = table.data();
        data.factor_mask = table.size() - 1;
      }
      TeamKernels<Element>::run(space_, field_, pass, data);
    }
  }

  void run_stages(Rows const& rows, Request const& request) {
    for (int stage = 0; stage < length_bits_; ++stage) {
      int const ahead = PointStage::starts_pair(length_bits_, stage) ? 1 : 0;
      device::for_each(
          "cyclotome::ntt::point_stage", space_, rows.size() / 2,
          PointStage{roots(request.direction), shift_power(request.direction, stage + ahead),
                     rows.data(), static_cast<i64>(rows.size() / length_), length_bits_, stage,
                     request.route() == Route::from_bit_reversed});
    }
    if (request.order == Order::natural) bit_reverse(space_, rows, length_);
    if (has_factors(request)) scale(rows, factors(request.scale));
  }

  void run_reference(Rows const& rows, Request const& request) {
    if constexpr (!kIsPoint<Element>) {
      if (request.other != nullptr) {
        device::for_each("cyclotome::ntt::multiply", space_, rows.size(),
                         MultiplyPointwise<Element>{field_, rows.data(), request.other});
      }
    }
    if (request.route() == Route::from_bit_reversed)
      bit_reverse(space_, rows, length_, Backend::reference);
    if (request.direction == Direction::forward && domain_.shift() != 1) {
      if (!shifts_) shifts_ = powers(domain_.shift());
      scale(rows, *shifts_);
    }
    Element* from = rows.data();
    Element* to = spare(rows.size());
    u32 stride = length_;
    for (u32 const factor : small_factors(length_, kMaxLengthFactor)) {
      stride /= factor;
      device::for_each("cyclotome::ntt::reference_pass", space_, rows.size(),
                       ReferencePass<Element>{field_, roots(request.direction), from, to, length_,
                                              factor, stride});
      std::swap(from, to);
    }
    if (from != rows.data()) device::copy(space_, rows.data(), from, rows.size());
    if (request.route() == Route::to_bit_reversed)
      bit_reverse(space_, rows, length_, Backend::reference);
    if (has_factors(request)) scale(rows, factors(request.scale));
  }

  [[nodiscard]] Powers<Scalar> powers(mpz_class const& base, mpz_class const& first = 1) const {
    return {space_, domain_.modulus(), length_, base, first};
  }

  [[nodiscard]] Powers<Scalar> const& roots(Direction direction) const {
    return roots_[static_cast<int>(direction)];
  }

  /// An inverse is the transform by the inverse root, and undoes the shift afterwards.
  [[nodiscard]] Scalar shift_power(Direction direction, int stage) const {
    return field_.scalar(domain_.power(
        domain_.shift(), direction == Direction::forward ? length_ >> (stage + 1) : 0));
  }

  [[nodiscard]] bool has_factors(Request const& request) const {
    return request.direction == Direction::inverse &&
           (request.scale != Scale::none || domain_.shift() != 1);
  }

  Powers<Scalar> const& factors(Scale scale) {
    return cached(factors_, scale, [&] {
      mpz_class first = domain_.power(length_, scale == Scale::none ? 0 : -1);
      if (scale == Scale::by_length_and_radix) first *= Field<Element>::radix();
      return powers(domain_.power(domain_.shift(), -1), first);
    });
  }

  /// One for each coefficient, or without a shift one for all.
  Array<Scalar> const& factor_table(Scale scale) {
    return cached(factor_tables_, scale, [&] {
      auto table = device::uninitialized<Scalar>("cyclotome::ntt::factors",
                                                 domain_.shift() == 1 ? 1 : length_);
      BitWeights<kMaxLengthBits> identity{};
      for (int bit = 0; bit < kMaxLengthBits; ++bit) identity.weight[bit] = u32{1} << bit;
      fill(table.data(), table.size(), factors(scale), field_.scalar(1), identity);
      return table;
    });
  }

  void fill(Scalar* table, i64 size, Powers<Scalar> const& powers, Scalar const& factor,
            BitWeights<kMaxLengthBits> const& exponent) const {
    device::for_each("cyclotome::ntt::fill_table", space_, size,
                     FillTable<Scalar>{field_, powers, factor, exponent, table});
  }

  void scale(Rows const& rows, Powers<Scalar> const& powers) const {
    device::for_each("cyclotome::ntt::scale", space_, rows.size(),
                     ScaleByPowers<Element>{field_, powers, rows.data(), length_});
  }

  Element* spare(std::size_t size) {
    return device::at_least(space_, spare_, "cyclotome::ntt::spare", size);
  }

  device::Space space_;
  Domain domain_;
  Field<Element> field_;
  u32 length_;
  int length_bits_;
  bool is_staged_;
  Powers<Scalar> roots_[2];
  std::optional<Powers<Scalar>> shifts_;
  std::map<Scale, Powers<Scalar>> factors_;
  std::map<Scale, Array<Scalar>> factor_tables_;
  std::map<std::pair<Direction, Order>, Staged> staged_;
  Rows spare_;
};

}  // namespace detail

template <class Element>
Plan<Element>::Plan(device::Space const& space, Domain const& domain, Backend backend)
    : engine_(std::make_shared<detail::Engine<Element>>(space, domain, backend)) {}

template <class Element>
void Plan<Element>::forward(Rows const& rows, Order order) const {
  engine_->transform(rows, {Direction::forward, order});
}

template <class Element>
void Plan<Element>::inverse(Rows const& rows, Order order) const {
  engine_->transform(rows, {Direction::inverse, order, detail::Scale::by_length});
}

template <class Element>
void Plan<Element>::unscaled_inverse(Rows const& rows, Order order) const {
  engine_->transform(rows, {Direction::inverse, order});
}

template <class Element>
void Plan<Element>::inverse_of_product(Rows const& rows, Rows const& other, Order order) const {
  require_factors(rows, other);
  // Taken as a scalar, `other` is divided by the radix.
  engine_->transform(rows,
                     {Direction::inverse, order, detail::Scale::by_length_and_radix, other.data()});
}

template <class Element>
void Plan<Element>::convolve(Rows const& rows, Rows const& other) const {
  require_factors(rows, other);
  forward(rows, fastest_order());
  if (other.data() != rows.data()) forward(other, fastest_order());
  inverse_of_product(rows, other, fastest_order());
}

template <class Element>
void Plan<Element>::square(Rows const& rows) const {
  convolve(rows, rows);
}

template <class Element>
Order Plan<Element>::fastest_order() const {
  return std::has_single_bit(engine_->length()) ? Order::bit_reversed : Order::natural;
}

template <class Element>
Array<Element> Plan<Element>::twiddles(Direction direction) const {
  require(!kIsPoint<Element> && std::has_single_bit(engine_->length()),
          "only a power of two of numbers has stored twiddles");
  if constexpr (!kIsPoint<Element>) return engine_->staged({direction, Order::natural}).twiddles;
  return {};
}

#define CYCLOTOME_INSTANTIATE(Element) \
  template class Plan<Element>;        \
  template void bit_reverse(device::Space const&, Array<Element> const&, u64, Backend)
CYCLOTOME_INSTANTIATE(u32);
CYCLOTOME_INSTANTIATE(u64);
CYCLOTOME_INSTANTIATE(u128);
CYCLOTOME_INSTANTIATE(curve::Fr);
CYCLOTOME_INSTANTIATE(curve::G1);

}  // namespace cyclotome::ntt
