// A table is a group of equally long columns.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace cyclotome::store {

using Integers = std::vector<std::uint64_t>;
using Reals = std::vector<double>;
using Texts = std::vector<std::string>;
using Column = std::variant<Integers, Reals, Texts>;
using Table = std::map<std::string, Column>;
using Tables = std::map<std::string, Table>;

/// One column of the rows, given a member or a function that picks it out.
template <class Values, class Rows, class Pick>
Values column_of(Rows const& rows, Pick const& pick) {
  Values values;
  values.reserve(rows.size());
  for (auto const& row : rows) values.emplace_back(std::invoke(pick, row));
  return values;
}

/// Picks a member out of each value of a map.
template <class Member>
auto mapped(Member member) {
  return [member](auto const& entry) { return entry.second.*member; };
}

template <class Values>
Values const& column(Table const& table, char const* name) {
  return std::get<Values>(table.at(name));
}

}  // namespace cyclotome::store
