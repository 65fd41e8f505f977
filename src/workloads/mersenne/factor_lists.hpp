// Lists of factors as tables and messages hold them: in decimal, with commas between.
#pragma once

#include <gmpxx.h>

#include <sstream>
#include <string>
#include <vector>

namespace cyclotome::workloads::mersenne_job {

using Factors = std::vector<mpz_class>;

inline std::string text_of(Factors const& factors) {
  std::string text;
  for (mpz_class const& factor : factors) text += (text.empty() ? "" : ",") + factor.get_str();
  return text;
}

inline Factors factors_in(std::string const& text) {
  Factors factors;
  if (text.empty()) return factors;
  std::istringstream list(text);
  for (std::string digits; std::getline(list, digits, ',');) factors.emplace_back(digits, 10);
  return factors;
}

}  // namespace cyclotome::workloads::mersenne_job
