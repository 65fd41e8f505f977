// GIMPS's result lines, each one JSON object.
//
// A *form* is a line without its exponent, factors, time and checksum. Many lines share one.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cyclotome/mersenne/pm1.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/proof.hpp"

namespace cyclotome::gimps {

using Form = nlohmann::json;

/// Unless `is_complete`, the line claims its factors and not its range.
Form factoring_form(int from_bits, int to_bits, bool is_complete);
/// B2 is left out unless it is above B1.
Form pm1_form(mersenne::Bounds const& bounds, mersenne::Account const& account);
/// Of a whole test. A `res2048` below 0 is left out.
Form test_form(mersenne::Method method, mersenne::TestResult const& result);
Form cert_form(u64 squarings, mersenne::Certificate const& certificate);

/// The levels that a form says are wholly searched: from and to, which are equal if there are none.
std::pair<int, int> claimed_bits(Form const& form);

void add_proof(Form& form, int power, std::string const& md5);
void add_known_factors(Form& form, std::vector<mpz_class> const& factors);
/// Names cyclotome in that version, this machine's kind, and the assignment if it has an id.
void sign(Form& form, std::string const& version, std::string const& id);

/// `time` is in seconds since 1970. Equal arguments give equal text.
std::string result_line(Form form, u32 exponent, std::vector<mpz_class> const& factors, u64 time);

/// Version 1 of the checksum, for any line but Cert's.
std::string checksum_of(nlohmann::json const& line);

}  // namespace cyclotome::gimps
