#include "workloads/mersenne/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace cyclotome::workloads::mersenne_job {

using mersenne::FactorWindow;

int level_of(u32 exponent, u128 k) {
  return mersenne::bit_length(FactorWindow{exponent, k, k}.candidate(k));
}

Coverage::Levels const& Coverage::at(u32 exponent) const {
  auto const found = std::ranges::lower_bound(levels_, exponent, {}, &Levels::exponent);
  if (found == levels_.end() || found->exponent != exponent)
    throw std::out_of_range("the results lack an exponent");
  return *found;
}

Coverage::Levels& Coverage::at(u32 exponent) {
  return levels_[&std::as_const(*this).at(exponent) - levels_.data()];
}

bool Coverage::include(std::vector<u32> const& exponents) {
  auto const known = static_cast<std::ptrdiff_t>(levels_.size());
  for (u32 const exponent : exponents) {
    if (!std::ranges::binary_search(levels_.begin(), levels_.begin() + known, exponent, {},
                                    &Levels::exponent))
      levels_.push_back({exponent, 0, 0, 0});
  }
  std::ranges::inplace_merge(levels_, levels_.begin() + known, {}, &Levels::exponent);
  return std::ssize(levels_) > known;
}

std::vector<FactorWindow> Coverage::gaps(FactorWindow window) const {
  u32 const exponent = window.exponent;
  Levels const& levels = at(exponent);
  std::vector<FactorWindow> tried;
  if (auto const whole = FactorWindow::of_bits(exponent, levels.from_bits, levels.to_bits);
      !whole.empty())
    tried.push_back(whole);
  for (auto range = ranges_.lower_bound({exponent, 0});
       range != ranges_.end() && range->first.first == exponent; ++range)
    tried.push_back({exponent, range->first.second, range->second});
  std::ranges::sort(tried, {}, &FactorWindow::first_k);

  std::vector<FactorWindow> gaps;
  for (FactorWindow const& range : tried) {
    FactorWindow const before{exponent, window.first_k, std::min(window.last_k, range.first_k - 1)};
    if (!before.empty()) gaps.push_back(before);
    window.first_k = std::max(window.first_k, range.last_k + 1);
  }
  if (!window.empty()) gaps.push_back(window);
  return gaps;
}

std::vector<FactorWindow> Coverage::partial_levels() const {
  std::vector<FactorWindow> windows;
  windows.reserve(ranges_.size());
  for (auto const& [start, last_k] : ranges_)
    windows.push_back({start.first, start.second, last_k});
  return windows;
}

void Coverage::add(FactorWindow const& window) {
  if (window.empty()) return;
  auto [exponent, first, last] = window;
  for (auto next = ranges_.upper_bound({exponent, last + 1}); next != ranges_.begin();) {
    auto const range = std::prev(next);
    if (range->first.first != exponent || range->second + 1 < first) break;
    first = std::min(first, range->first.second);
    last = std::max(last, range->second);
    ranges_.erase(range);
  }
  ranges_[{exponent, first}] = last;
}

void Coverage::join_levels(u32 exponent, int from_bits, int to_bits) {
  Levels& levels = at(exponent);
  if (levels.from_bits == levels.to_bits) levels.from_bits = levels.to_bits = from_bits;
  if (from_bits > levels.to_bits || to_bits < levels.from_bits) return;
  levels.from_bits = std::min(levels.from_bits, from_bits);
  levels.to_bits = std::max(levels.to_bits, to_bits);
  FactorWindow const whole = FactorWindow::of_bits(exponent, levels.from_bits, levels.to_bits);
  for (auto range = ranges_.lower_bound({exponent, whole.first_k});
       range != ranges_.end() && range->first.first == exponent && range->second <= whole.last_k;)
    range = ranges_.erase(range);
}

// A k may pass 64 bits, so it is decimal text.
void Coverage::write(store::Tables& tables) const {
  using store::column_of;
  using store::Integers;
  using store::Texts;
  tables["exponents"] = {{"exponent", column_of<Integers>(levels_, &Levels::exponent)},
                         {"from_bits", column_of<Integers>(levels_, &Levels::from_bits)},
                         {"to_bits", column_of<Integers>(levels_, &Levels::to_bits)},
                         {"found_bits", column_of<Integers>(levels_, &Levels::found_bits)}};
  std::vector<FactorWindow> const ranges = partial_levels();
  auto const first_k = [](FactorWindow const& range) { return fmt::to_string(range.first_k); };
  auto const last_k = [](FactorWindow const& range) { return fmt::to_string(range.last_k); };
  tables["k_ranges"] = {{"exponent", column_of<Integers>(ranges, &FactorWindow::exponent)},
                        {"first_k", column_of<Texts>(ranges, first_k)},
                        {"last_k", column_of<Texts>(ranges, last_k)}};
}

void Coverage::read(store::Tables const& tables) {
  using store::column;
  using store::Integers;
  store::Table const& table = tables.at("exponents");
  auto const& from_bits = column<Integers>(table, "from_bits");
  auto const& to_bits = column<Integers>(table, "to_bits");
  Integers const found_bits = table.contains("found_bits") ? column<Integers>(table, "found_bits")
                                                           : Integers(to_bits.size());
  for (std::size_t row = 0; u64 const exponent : column<Integers>(table, "exponent")) {
    levels_.push_back({static_cast<u32>(exponent), static_cast<int>(from_bits.at(row)),
                       static_cast<int>(to_bits.at(row)), static_cast<int>(found_bits.at(row))});
    ++row;
  }
  if (!tables.contains("k_ranges")) return;
  store::Table const& ranges = tables.at("k_ranges");
  auto const k_at = [&](char const* name, std::size_t row) {
    return mersenne::to_u128(mpz_class(column<store::Texts>(ranges, name).at(row), 10));
  };
  for (std::size_t row = 0; u64 const exponent : column<Integers>(ranges, "exponent")) {
    add({static_cast<u32>(exponent), k_at("first_k", row), k_at("last_k", row)});
    ++row;
  }
}

}  // namespace cyclotome::workloads::mersenne_job
