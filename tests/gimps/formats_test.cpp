#include <random>

#include "gimps/assignment.hpp"
#include "gimps/result_line.hpp"
#include "test.hpp"

namespace cyclotome::gimps {
namespace {

/// Every field, as text.
std::string meaning_of(std::string const& line) {
  std::optional<Assignment> const read = parse_assignment(line);
  if (!read) return "nothing";
  constexpr char const* kKinds[] = {"TF", "P-1", "LL", "PRP", "Cert"};
  std::ostringstream text;
  text << kKinds[static_cast<int>(read->kind)] << ' ' << read->exponent;
  if (!read->id.empty()) text << " id=" << read->id;
  if (read->factored_bits) text << " from=" << *read->factored_bits;
  if (read->to_bits != 0) text << " to=" << read->to_bits;
  if (read->tests_saved != 0) text << " saves=" << read->tests_saved;
  if (read->b1) text << " b1=" << *read->b1;
  if (read->b2) text << " b2=" << *read->b2;
  if (read->b2_start != 0) text << " start=" << read->b2_start;
  if (read->squarings != 0) text << " squarings=" << read->squarings;
  for (mpz_class const& factor : read->known_factors) text << " /" << factor;
  return text.str();
}

std::vector<std::pair<std::string, std::string>> const& good_lines() {
  static std::string const kId = "0123456789ABCDEF0123456789ABCDEF";
  static std::string const kDigits(32, '7');
  static std::vector<std::pair<std::string, std::string>> const kLines{
      {"Factor=140000041,76,77", "TF 140000041 from=76 to=77"},
      {"Factor=N/A,M4294967291,0,96", "TF 4294967291 from=0 to=96"},
      {"Factor=" + kDigits + ",127,1,2", "TF 127 id=" + kDigits + " from=1 to=2"},
      {"Test=127", "LL 127"},
      {"Test=0,127,99,1", "LL 127"},
      {"Test=1,2,127,-1", "LL 127"},
      {"Test=" + kId + ",FFT2=4M,127,60,0", "LL 127 id=" + kId + " from=60 saves=2"},
      {"DoubleCheck=127,60,0", "LL 127 from=60 saves=1"},
      {"PRP=127", "PRP 127"},
      {"PRP=" + kId + ",1,2,127,-1", "PRP 127 id=" + kId},
      {"PRPDC=1,2,127,-1,77,0,3,1", "PRP 127 from=77"},
      {"B1=100,B2=3000;PRP=1,2,127,-1,77,1.3", "PRP 127 from=77 saves=1.3 b1=100 b2=3000"},
      {"PRP=1,2,2699,-1,\"307687,5399\"", "PRP 2699 /5399 /307687"},
      {"PRP=1,2,2699,-1,99,0,3,5,\"5399\"", "PRP 2699 /5399"},
      {"B2=900;Pfactor=1,2,2699,-1,50,2,\"5399\"", "P-1 2699 from=50 saves=2 b2=900 /5399"},
      {"Pminus1=1,2,127,-1,1000,0", "P-1 127 b1=1000 b2=0"},
      {"Pminus1=1,2,127,-1,1000,9000,60,5000", "P-1 127 from=60 b1=1000 b2=9000 start=5000"},
      {"Cert=" + kId + ",1,2,9941,-1,1243", "Cert 9941 id=" + kId + " squarings=1243"},
      {"", "nothing"},
      {"# Test=127", "nothing"},
      {"// Test=127", "nothing"},
      {"; Test=127", "nothing"},
      {"[Worker #1]", "nothing"}};
  return kLines;
}

}  // namespace

TEST_CASE("Every form of work line is read, in any case and spacing", "[gimps]") {
  for (auto const& [line, meaning] : good_lines()) {
    CAPTURE(line);
    CHECK(meaning_of(line) == meaning);
    std::string loose = "\t";
    for (char const letter : line) {
      bool const is_mark = letter == ',' || letter == ';' || letter == '"' ||
                           (letter == '=' && !loose.ends_with("fft2"));
      loose += is_mark ? std::string{' ', letter, ' '}
                       : std::string{static_cast<char>(std::tolower(letter))};
    }
    CHECK(meaning_of(loose + " \r") == meaning);
    CHECK(meaning_of(line + " \\\\ a note; with=marks,\"") == meaning);
  }
}

TEST_CASE("A bad work line is refused with its cause", "[gimps]") {
  for (auto const& bad : std::vector<std::pair<std::string, std::string>>{
           {"127", "no work line"},
           {"ECM2=1,2,1277,-1,50000,0,10", "not a supported kind"},
           {"Test=125", "125 is not prime"},
           {"Test=127 521", "whole number"},
           {"Test=127,60", "P-1 is done is missing"},
           {"Test=", "exponent is missing"},
           {"Test=4294967291", "only be trial-factored"},
           {"Test=2699,\"5399\"", "only PRP and P-1"},
           {"Factor=127,70,70", "from 71 to 96"},
           {"Factor=127,1,2,3", "too many"},
           {"Factor=" + std::string(32, 'G') + ",127,1,2", "32 hex digits"},
           {"B1=5;Factor=127,1,2", "bounds may not"},
           {"PRP=3,2,127,-1", "1,2,p,-1"},
           {"PRP=1,2,127,1", "1,2,p,-1"},
           {"PRP=1,2,127,-1,77,0,5,1", "base 5"},
           {"PRP=1,2,127,-1,77,0,3,4", "type 4"},
           {"PRP=1,2,127,-1,77,nan", "tests saved"},
           {"PRP=1,2,2699,-1,77,0,3,1,\"5399\"", "5 for a cofactor"},
           {"PRP=1,2,2699,-1,\"5393\"", "5393 is not a factor"},
           {"PRP=1,2,2699,-1,\"5399,5399\"", "repeat"},
           {"PRP=1,2,11,-1,\"23,89\"", "no cofactor"},
           {"PRP=1,2,2699,-1,\"5399", "double quotes"},
           {"Pminus1=1,2,127,-1,0,100", "B1"}}) {
    CAPTURE(bad.first);
    CHECK(test::error_of([&] { parse_assignment(bad.first); }).contains(bad.second));
  }
}

TEST_CASE("A mangled work line is read or refused, and nothing else", "[gimps]") {
  std::mt19937 random(1);
  constexpr std::string_view kMarks = ",;=\"01 -M.";
  int refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string line = good_lines()[trial % 18].first;
    line.replace(random() % line.size(), random() % 4, random() % 3,
                 kMarks[random() % kMarks.size()]);
    try {
      parse_assignment(line);
    } catch (BadLine const&) {
      ++refused;
    }
  }
  CHECK(refused > 10'000);
}

TEST_CASE("Published checksums", "[gimps]") {
  auto const checksum = [](Form form, u32 exponent, std::vector<mpz_class> const& factors,
                           u64 time) {
    form["program"] = {{"name", "mersenne_tf"}, {"version", "1.4"}};
    form["os"] = {{"os", "Windows"}, {"architecture", "x86_64"}};
    return Form::parse(result_line(form, exponent, factors, time)).at("checksum").at("checksum");
  };
  constexpr u64 kTime = 1791067751;  // 2026-10-03 22:49:11
  CHECK(checksum(factoring_form(62, 63, true), 9147253, {}, kTime + 6) == "D3C07086");
  CHECK(checksum(factoring_form(50, 60, true), 48205429, {2176310738837111}, kTime) == "024C35F3");
}

}  // namespace cyclotome::gimps
