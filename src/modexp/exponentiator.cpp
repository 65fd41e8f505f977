#include "cyclotome/modexp/exponentiator.hpp"

#include <algorithm>
#include <bit>
#include <random>
#include <stdexcept>

#include "cyclotome/device/staging.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "cyclotome/modexp/plan.hpp"

namespace cyclotome::modexp {
namespace {

using device::Staging;

constexpr int kAttempts = 3;
/// A GPU outruns a core of GMP some thousand times, so this is a small part of a batch's time.
constexpr std::size_t kRowsToASample = device::kIsGpu ? 1 << 15 : 1 << 8;
/// Several times the rows that a GPU has in flight.
constexpr std::size_t kPieceLimbs = 1 << 21;

bool is_all_twos(HostNumbers const& bases) {
  for (std::size_t i = 0; i < bases.words.size(); i += bases.limbs) {
    for (std::size_t limb = 0; limb < bases.limbs; ++limb) {
      if (bases.words[i + limb] != (limb == 0 ? 2U : 0U)) return false;
    }
  }
  return true;
}

/// The rows that each kernel's width suits, so that one wide modulus does not slow all the others.
/// Gives nothing if the widest kernel suits them all.
std::vector<std::vector<std::size_t>> by_width(HostNumbers const& moduli) {
  auto const width = [](std::size_t limbs) {
    return std::bit_width(std::max<std::size_t>(limbs, 1) - 1);
  };
  std::vector<std::vector<std::size_t>> classes(width(moduli.limbs) + 1);
  if (classes.size() == 1 || moduli.is_shared()) return {};
  std::size_t const rows = moduli.words.size() / moduli.limbs;
  for (std::size_t row = 0; row < rows; ++row)
    classes[width(significant(moduli[row]).size())].push_back(row);
  if (classes.back().size() == rows) return {};
  std::erase_if(classes, [](auto const& some) { return some.empty(); });
  return classes;
}

/// In as few limbs as hold them.
HostNumbers gathered(HostNumbers const& numbers, std::vector<std::size_t> const& rows) {
  if (numbers.is_shared()) return numbers;
  HostNumbers some;
  for (std::size_t const row : rows)
    some.limbs = std::max(some.limbs, significant(numbers[row]).size());
  for (std::size_t const row : rows)
    std::copy_n(numbers[row].begin(), some.limbs, std::back_inserter(some.words));
  return some;
}

}  // namespace

class Exponentiator::Engine {
 public:
  Engine(Options const& options, bool checks_output, int injected_faults)
      : options_(options),
        checks_output_(checks_output),
        injected_faults_(injected_faults),
        plan_(staging_.kernels(), options) {}

  int run(Operands const& operands, std::span<u64> results) {
    std::size_t const limbs = operands[kModulus].limbs;
    std::size_t const rows = results.size() / limbs;
    for (HostNumbers const& numbers : operands) {
      if (!numbers.is_shared() && numbers.words.size() != rows * numbers.limbs)
        throw std::invalid_argument("each operand needs one row, or as many as the results");
    }
    std::vector<std::vector<std::size_t>> const classes = by_width(operands[kModulus]);
    options_.form_limbs = static_cast<int>(limbs);
    plan_.set_options(options_);
    for (int failures = 0; failures < kAttempts; ++failures) {
      if (classes.empty()) run_alike(operands, results);
      for (std::vector<std::size_t> const& some : classes) run_some(operands, some, results);
      if (injected_faults_-- > 0) results.back() ^= 1;
      if (!checks_output_ || sample_agrees(operands, results, rows)) return failures;
    }
    throw std::runtime_error("a batch of powers differed from GMP's three times in a row");
  }

  std::function<void(u64)> workout(Operands const& operands, std::size_t rows) {
    bool const is_base_two = is_all_twos(operands[kBase]);
    send(operands, {0, rows, 0}, is_base_two);
    Kokkos::fence();
    return [this, is_base_two](u64 count) {
      for (u64 i = 0; i < count; ++i) compute(slots_[0], is_base_two);
      staging_.kernels().fence();
    };
  }

 private:
  struct Slot {
    device::Array<u64> held[4];  ///< behind the operands, and the results
    Numbers operands[3];
    Numbers results;
  };

  void run_alike(Operands const& operands, std::span<u64> results) {
    std::size_t const limbs = operands[kModulus].limbs;
    bool const is_base_two = is_all_twos(operands[kBase]);
    staging_.run(
        results.size() / limbs, kPieceLimbs / limbs,
        [&](Staging::Piece const& piece) { send(operands, piece, is_base_two); },
        [&](Staging::Piece const& piece) { compute(slots_[piece.slot], is_base_two); },
        [&](Staging::Piece const& piece) {
          Numbers const& done = slots_[piece.slot].results;
          staging_.receive(&results[piece.first * limbs],
                           device::Array<u64>(done.data(), done.size()));
        });
  }

  void run_some(Operands const& operands, std::vector<std::size_t> const& rows,
                std::span<u64> results) {
    Operands const some{gathered(operands[kBase], rows), gathered(operands[kExponent], rows),
                        gathered(operands[kModulus], rows)};
    HostNumbers done = some[kModulus];
    run_alike(some, done.words);
    std::size_t const limbs = operands[kModulus].limbs;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::span const result = results.subspan(rows[i] * limbs, limbs);
      std::fill(std::ranges::copy(done[i], result.begin()).out, result.end(), 0);
    }
  }

  void send(Operands const& operands, Staging::Piece const& piece, bool is_base_two) {
    Slot& slot = slots_[piece.slot];
    for (int i = is_base_two ? kExponent : kBase; i <= kModulus; ++i) {
      HostNumbers const& numbers = operands.at(i);
      std::size_t const rows = numbers.is_shared() ? 1 : piece.rows;
      auto const sent =
          staging_.send(numbers[piece.first].data(), rows * numbers.limbs, slot.held[i]);
      slot.operands[i] = Numbers(sent.data(), rows, numbers.limbs);
    }
    std::size_t const limbs = operands[kModulus].limbs;
    slot.results = Numbers(device::at_least(staging_.kernels(), slot.held[3],
                                            "cyclotome::modexp::results", piece.rows * limbs),
                           piece.rows, limbs);
  }

  void compute(Slot const& slot, bool is_base_two) {
    auto const& [bases, exponents, moduli] = slot.operands;
    if (is_base_two) {
      plan_.powers_of_two(exponents, moduli, slot.results);
    } else {
      plan_.powers(bases, exponents, moduli, slot.results);
    }
  }

  /// The last row, where a wrong bound would show, and others at random.
  bool sample_agrees(Operands const& operands, std::span<u64 const> results, std::size_t rows) {
    std::size_t const limbs = operands[kModulus].limbs;
    for (std::size_t i = 0; i < std::min(rows, 2 + rows / kRowsToASample); ++i) {
      std::size_t const row = i == 0 ? rows - 1 : random_() % rows;
      auto const number = [&](Operand operand) {
        return field::from_limbs(operands[operand][row]);
      };
      mpz_class const modulus = number(kModulus);
      mpz_class const expected = field::power_modulo(number(kBase), number(kExponent), modulus)
                                 << (options_.form == Form::montgomery ? 64 * limbs : 0);
      if (field::from_limbs(results.subspan(row * limbs, limbs)) != expected % modulus)
        return false;
    }
    return true;
  }

  Options options_;
  bool checks_output_;
  i64 injected_faults_;
  std::mt19937_64 random_{std::random_device()()};
  Staging staging_;
  Slot slots_[Staging::kSlots];
  Plan plan_;
};

Exponentiator::Exponentiator(Options const& options, bool checks_output, int injected_faults)
    : engine_(std::make_unique<Engine>(options, checks_output, injected_faults)) {}

Exponentiator::~Exponentiator() = default;

int Exponentiator::run(Operands const& operands, std::span<u64> results) {
  return engine_->run(operands, results);
}

std::function<void(u64)> Exponentiator::workout(Operands const& operands, std::size_t rows) {
  return engine_->workout(operands, rows);
}

double Exponentiator::device_bytes(std::array<std::size_t, 3> const& limbs, std::size_t rows) {
  // Wide moduli also take the teams' tables, and on a GPU each thread's stack for long division.
  double const fixed = limbs[kModulus] <= 4 ? 0 : device::kIsGpu ? 1.2e9 : 1e6;
  std::size_t const row_limbs =
      Staging::kSlots * (limbs[kBase] + limbs[kExponent] + 2 * limbs[kModulus]) + limbs[kModulus];
  return fixed + 8 * static_cast<double>(row_limbs * std::min(rows, kPieceLimbs / limbs[kModulus]));
}

}  // namespace cyclotome::modexp
