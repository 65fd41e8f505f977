#pragma once

#include <vector>

#include "cyclotome/ntt/domain.hpp"

namespace cyclotome::test {

/// Where entry i of rows in natural order lies.
inline u64 place_of(u64 i, u64 length, ntt::Order order) {
  if (order == ntt::Order::natural) return i;
  u64 place = i / length;
  for (u64 bit = 1; bit < length; bit *= 2) place = 2 * place + i / bit % 2;
  return place;
}

template <class T>
std::vector<T> in_order(std::vector<T> const& natural, u64 length, ntt::Order order) {
  std::vector<T> rows(natural.size());
  for (u64 i = 0; i < rows.size(); ++i) rows[place_of(i, length, order)] = natural[i];
  return rows;
}

}  // namespace cyclotome::test
