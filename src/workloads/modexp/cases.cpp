#include "workloads/modexp/cases.hpp"

#include <fmt/format.h>

#include <map>

#include "deck/input_error.hpp"
#include "deck/table.hpp"
#include "workloads/numbers/dataset.hpp"
#include "workloads/numbers/random.hpp"

namespace cyclotome::workloads::modexp_job {
namespace {

using modexp::kMaxLimbs;
using modexp::kModulus;
using modexp::Operands;

constexpr char const* kZeroModulus = "the modulus is 0; it must be 1 or more";

std::vector<std::size_t> wanted_columns(CaseSource const& source) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < source.constants.size(); ++i) {
    if (source.constants.at(i).empty()) columns.push_back(i);
  }
  return columns;
}

class TextCases final : public Cases {
 public:
  explicit TextCases(CaseSource const& source)
      : path_(source.path), columns_(wanted_columns(source)), table_(open()) {}

  u64 read(u64 first_row, u64 count, Operands& operands) override {
    if (first_row < row_) table_ = open(), row_ = 0;
    while (row_ < first_row && table_.skip()) ++row_;
    for (std::size_t const column : columns_) operands.at(column) = {};
    u64 done = 0;
    for (; done < count && table_.next(); ++done, ++row_) {
      for (std::size_t i = 0; i < columns_.size(); ++i) append(i, operands.at(columns_[i]));
    }
    return done;
  }

 private:
  [[nodiscard]] deck::Table open() const {
    deck::Names names;
    for (std::size_t const column : columns_) names.push_back(kColumns[column]);
    return {path_, names};
  }

  /// Widens the column when a number needs it.
  void append(std::size_t i, modexp::HostNumbers& numbers) {
    for (;;) {
      numbers.words.resize(numbers.words.size() + numbers.limbs);
      std::span const last = std::span(numbers.words).last(numbers.limbs);
      std::size_t needed = 0;
      try {
        needed = deck::read_exact(table_.field(i), last);
      } catch (std::invalid_argument const& error) {
        table_.lines().fail(fmt::format("the {} {}", kColumns[columns_[i]], error.what()));
      }
      if (columns_[i] == kModulus && needed == 1 && last[0] == 0) table_.lines().fail(kZeroModulus);
      if (needed <= numbers.limbs) return;
      if (needed > kMaxLimbs)
        table_.lines().fail(fmt::format("the {} has more than 4096 bits", kColumns[columns_[i]]));
      numbers.words.resize(numbers.words.size() - numbers.limbs);
      set_limbs(numbers, needed);
    }
  }

  std::string path_;
  std::vector<std::size_t> columns_;
  deck::Table table_;
  u64 row_ = 0;  ///< the next
};

class StoredCases final : public Cases {
 public:
  explicit StoredCases(CaseSource const& source) try : path_(source.path) {
    for (std::size_t const column : wanted_columns(source)) {
      std::string const name = fmt::format("/{}", kColumns[column]);
      numbers::Dataset const& dataset = datasets_.try_emplace(column, path_, name, 1).first->second;
      if (dataset.limbs() > kMaxLimbs)
        throw std::runtime_error(name + " has more than 64 limbs, which are 4096 bits");
      if (dataset.shape()[0] != size()) {
        throw std::runtime_error(
            fmt::format("the columns are ragged: {} has {} rows, and /{} has {}", name,
                        dataset.shape()[0], kColumns[datasets_.begin()->first], size()));
      }
    }
  } catch (std::runtime_error const& error) {
    throw deck::InputError(fmt::format("{}: {:.300}", source.path, error.what()));
  }

  u64 read(u64 first_row, u64 count, Operands& operands) override {
    count = std::min(count, size() - std::min(first_row, size()));
    if (count == 0) return 0;
    for (auto const& [column, dataset] : datasets_) {
      modexp::HostNumbers& numbers = operands.at(column);
      numbers = {std::vector<u64>(count * dataset.limbs()), dataset.limbs()};
      try {
        dataset.read(first_row, count, numbers.words, numbers.limbs);
      } catch (numbers::BadNumber const& bad) {
        fail(first_row + bad.index, fmt::format("{}: {}", kColumns[column], bad.what()));
      }
      std::size_t widest = 1;
      for (u64 row = 0; row < count; ++row) {
        std::size_t const limbs = modexp::significant(numbers[row]).size();
        if (limbs == 0 && column == kModulus) fail(first_row + row, kZeroModulus);
        widest = std::max(widest, limbs);
      }
      set_limbs(numbers, widest);
    }
    return count;
  }

 private:
  [[nodiscard]] u64 size() const { return datasets_.begin()->second.shape()[0]; }
  [[noreturn]] void fail(u64 row, std::string_view problem) const {
    throw deck::InputError(fmt::format("{}: row {}: {}", path_, row, problem));
  }

  std::string path_;
  std::map<std::size_t, numbers::Dataset> datasets_;
};

/// Exponents and moduli have their top bit set, and moduli are odd.
class RandomCases final : public Cases {
 public:
  explicit RandomCases(CaseSource source) : source_(std::move(source)) {}

  u64 read(u64 first_row, u64 count, Operands& operands) override {
    for (std::size_t const column : wanted_columns(source_)) {
      u64 const bits = column == modexp::kExponent ? source_.exponent_bits : source_.bits;
      u64 const top = u64{1} << (bits - 1) % 64;
      std::size_t const limbs = (bits + 63) / 64;
      operands.at(column) = {std::vector<u64>(count * limbs), limbs};
      for (u64 row = 0; row < count; ++row) {
        numbers::RowRandom random(source_.seed, kColumns.size() * (first_row + row) + column);
        std::span const number(&operands.at(column).words[row * limbs], limbs);
        for (u64& limb : number) limb = random();
        number.back() = (number.back() & (2 * top - 1)) | (column == modexp::kBase ? 0 : top);
        if (column == kModulus) number.front() |= 1;
      }
    }
    return count;
  }

 private:
  CaseSource source_;
};

}  // namespace

void set_limbs(modexp::HostNumbers& numbers, std::size_t limbs) {
  if (limbs == numbers.limbs) return;
  std::vector<u64> words(numbers.words.size() / numbers.limbs * limbs);
  for (std::size_t row = 0; row < words.size() / limbs; ++row)
    std::copy_n(numbers[row].begin(), std::min(limbs, numbers.limbs), &words[row * limbs]);
  numbers = {std::move(words), limbs};
}

std::unique_ptr<Cases> open_cases(CaseSource const& source) {
  if (source.path.empty()) return std::make_unique<RandomCases>(source);
  if (store::is_hdf5(source.path)) return std::make_unique<StoredCases>(source);
  return std::make_unique<TextCases>(source);
}

}  // namespace cyclotome::workloads::modexp_job
