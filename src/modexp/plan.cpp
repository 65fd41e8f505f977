#include "cyclotome/modexp/plan.hpp"

#include <stdexcept>

#include "cyclotome/device/for_each.hpp"
#include "modexp/narrow.hpp"
#include "modexp/wide.hpp"

namespace cyclotome::modexp {
namespace {

/// The long divisions before and after the wide kernel: into the form, and below the modulus. A row
/// that the wide kernel cannot take is done in full afterwards.
struct WideDivisions {
  using Divisor = field::Divisor<Word, kMaxLimbs * kWordsInLimb, false>;

  Cases cases;
  u64* base_forms;
  int radix_bits;
  bool is_before;

  CYCLOTOME_INLINE void operator()(i64 row) const {
    if (cases.moduli[row].bit_length() == 0)
      return cases.store(Divisor::Value{}, cases.results, row);
    if (is_before && cases.needs_division(row)) return;
    Divisor const divisor(cases.moduli[row].low_words<Divisor::Value>());
    if (is_before) {
      cases.store(divisor.power_of_two(radix_bits), cases.results, row);
      if (cases.is_base_two()) return;
      Number const base = cases.bases[row];
      return cases.store(divisor.remainder(base, base.words(), radix_bits), base_forms, row);
    }
    if (cases.needs_division(row)) power_by_division(cases, row, divisor);
    finish_by_division(cases, row, divisor);
  }
};

Column column_of(Numbers const& numbers, std::size_t rows) {
  if (numbers.extent(0) != rows && numbers.extent(0) != 1)
    throw std::invalid_argument("each input needs one row, or as many as the results");
  if (numbers.extent(1) < 1 || numbers.extent(1) > kMaxLimbs)
    throw std::invalid_argument("a number has from 1 to 64 limbs");
  if (!numbers.span_is_contiguous()) throw std::invalid_argument("rows must lie end to end");
  return {numbers.data(), numbers.extent_int(1),
          numbers.extent(0) == 1 ? 0 : numbers.extent_int(1)};
}

template <int Bits>
void run_narrow(device::Space const& space, Cases const& cases) {
  i64 const threads = (cases.rows - 1) / NarrowPowers<Bits, true>::kRows + 1;
  if (cases.is_base_two()) {
    device::for_each("cyclotome::modexp::narrow_two", space, threads,
                     NarrowPowers<Bits, true>{cases});
  } else {
    device::for_each("cyclotome::modexp::narrow", space, threads, NarrowPowers<Bits, false>{cases});
  }
}

}  // namespace

void Plan::powers(Numbers const& bases, Numbers const& exponents, Numbers const& moduli,
                  Numbers const& results) {
  run(&bases, exponents, moduli, results);
}

void Plan::powers_of_two(Numbers const& exponents, Numbers const& moduli, Numbers const& results) {
  run(nullptr, exponents, moduli, results);
}

void Plan::run(Numbers const* bases, Numbers const& exponents, Numbers const& moduli,
               Numbers const& results) {
  std::size_t const rows = results.extent(0);
  Cases const cases{static_cast<i64>(rows),
                    bases == nullptr ? Column{} : column_of(*bases, rows),
                    column_of(exponents, rows),
                    column_of(moduli, rows),
                    results.data(),
                    options_};
  if (column_of(results, rows).limbs != cases.moduli.limbs)
    throw std::invalid_argument("the results need as many limbs as the moduli");
  if (rows == 0) return;
  if (cases.moduli.limbs == 1) return run_narrow<64>(space_, cases);
  if (cases.moduli.limbs == 2) return run_narrow<128>(space_, cases);
  if (cases.moduli.limbs <= 4) return run_narrow<256>(space_, cases);

  WideCases wide{cases, nullptr, nullptr, 0};
  WideDivisions divisions{cases, nullptr, wide.digits() * field::kDigitBits, true};
  if (options_.reduction == Reduction::montgomery) {
    // As many as a GPU runs at once, at two to each multiprocessor of 2048 threads.
    // NOLINTNEXTLINE(readability-static-accessed-through-instance)
    i64 const teams = std::max(space_.concurrency() / (device::kIsGpu ? 1024 : 1), 1);
    wide.teams = static_cast<int>(std::min(teams, (cases.rows - 1) / wide.team_rows() + 1));
    if (bases != nullptr) {
      wide.base_forms = divisions.base_forms =
          device::at_least(space_, base_forms_, "cyclotome::modexp::base_forms", results.size());
      wide.tables = device::at_least(space_, tables_, "cyclotome::modexp::tables",
                                     i64{wide.teams} * WideCases::kTableSize);
    }
    device::for_each("cyclotome::modexp::into_form", space_, cases.rows, divisions);
    run_wide(space_, wide);
  }
  divisions.is_before = false;
  device::for_each("cyclotome::modexp::finish", space_, cases.rows, divisions);
}

}  // namespace cyclotome::modexp
