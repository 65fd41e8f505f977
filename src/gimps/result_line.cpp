#include "gimps/result_line.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>
#include <libdeflate.h>
#include <sys/utsname.h>

#include <algorithm>

namespace cyclotome::gimps {
namespace {

using nlohmann::json;

Form squaring_form(char const* type, mersenne::Account const& account) {
  mersenne::Errors const& errors = account.errors;
  // Prime95's saturating counters.
  int const code = std::min(errors.jacobi, 15) << 4 | std::min(errors.margin, 63) << 8 |
                   std::min(errors.gerbicz, 15) << 20;
  Form form{{"worktype", type},
            {"errors", {{"gerbicz", errors.gerbicz}}},
            {"error-code", fmt::format("{:08X}", code)}};
  if (account.length > 0) form["fft-length"] = account.length;
  return form;
}

/// As the checksum has a value: nothing if it is missing, and a list joined by commas.
std::string field_of(json const& line, char const* path) {
  json const value = line.value(json::json_pointer(path), json(""));
  if (value.is_array())
    return fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ","));
  if (value.is_boolean()) return value.get<bool>() ? "1" : "0";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string in_lower_case(std::string hex) {
  for (char& digit : hex) digit = static_cast<char>(std::tolower(digit));
  return hex;
}

}  // namespace

Form factoring_form(int from_bits, int to_bits, bool is_complete) {
  return {
      {"worktype", "TF"}, {"bitlo", from_bits}, {"bithi", to_bits}, {"rangecomplete", is_complete}};
}

Form pm1_form(mersenne::Bounds const& bounds, mersenne::Account const& account) {
  Form form = squaring_form("P-1", account);
  form["b1"] = bounds.b1;
  if (bounds.b2 > bounds.b1) form["b2"] = bounds.b2;
  return form;
}

Form test_form(mersenne::Method method, mersenne::TestResult const& result) {
  bool const is_prp = method == mersenne::Method::prp;
  Form form = squaring_form(is_prp ? "PRP-3" : "LL", result);
  form["status"] = result.verdict == mersenne::Verdict::composite ? "C" : "P";
  form["res64"] = fmt::format("{:016X}", result.res64);
  form["shift-count"] = result.shift;
  if (is_prp) form["residue-type"] = 1;
  if (is_prp && result.res2048 >= 0)
    form["res2048"] = fmt::format("{:0>512}", result.res2048.get_str(-16));
  return form;
}

Form cert_form(u64 squarings, mersenne::Certificate const& certificate) {
  Form form = squaring_form("Cert", certificate);
  form["squarings"] = squarings;
  form["sha3-hash"] = certificate.hash;
  form["shift-count"] = 0;
  return form;
}

std::pair<int, int> claimed_bits(Form const& form) {
  if (!form.value("rangecomplete", false)) return {};
  return {form.at("bitlo"), form.at("bithi")};
}

void add_proof(Form& form, int power, std::string const& md5) {
  form["proof"] = {{"version", 2}, {"power", power}, {"hashsize", 64}, {"md5", md5}};
}

void add_known_factors(Form& form, std::vector<mpz_class> const& factors) {
  for (mpz_class const& factor : factors) form["known-factors"].push_back(factor.get_str());
  if (!factors.empty() && form.contains("residue-type")) form["residue-type"] = 5;
}

void sign(Form& form, std::string const& version, std::string const& id) {
  utsname system{};
  uname(&system);
  form["program"] = {{"name", "cyclotome"}, {"version", version}};
  form["os"] = {{"os", system.sysname}, {"architecture", system.machine}};
  if (!id.empty()) form["aid"] = id;
}

std::string result_line(Form form, u32 exponent, std::vector<mpz_class> const& factors, u64 time) {
  std::string const type = form.at("worktype");
  form["exponent"] = exponent;
  form["timestamp"] =
      fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::gmtime(static_cast<std::time_t>(time)));
  if (type == "TF" || type == "P-1") form["status"] = factors.empty() ? "NF" : "F";
  for (mpz_class const& factor : factors) form["factors"].push_back(factor.get_str());
  if (type != "Cert") form["checksum"] = {{"version", 1}, {"checksum", checksum_of(form)}};
  return form.dump();
}

std::string checksum_of(json const& line) {
  auto const at = [&](char const* path) { return field_of(line, path); };
  std::string const type = at("/worktype");
  std::vector<std::string> fields{at("/exponent"), type, at("/factors"), at("/known-factors")};
  auto const add = [&](std::initializer_list<std::string> more) {
    fields.insert(fields.end(), more);
  };
  if (type == "TF") {
    add({at("/bitlo"), at("/bithi"), at("/rangecomplete")});
  } else if (type == "P-1") {
    fields[1] = "PM1";
    add({at("/b1"), at("/b2"), ""});
  } else if (type == "LL") {
    add({in_lower_case(at("/res64")), "", at("/shift-count")});
  } else {
    fields[1] = "PRP";
    add({in_lower_case(at("/res64")), in_lower_case(at("/res2048")),
         at("/shift-count") + "_3_" + at("/residue-type")});
  }
  add({at("/fft-length"), line.contains("errors") ? "gerbicz:" + at("/errors/gerbicz") : "",
       at("/program/name"), at("/program/version"), at("/program/kernel"), at("/program/details"),
       at("/os/os"), at("/os/architecture"), at("/timestamp")});
  std::string const text = fmt::format("{}", fmt::join(fields, ";"));
  return fmt::format("{:08X}", libdeflate_crc32(0, text.data(), text.size()));
}

}  // namespace cyclotome::gimps
