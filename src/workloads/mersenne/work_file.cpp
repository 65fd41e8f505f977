#include "workloads/mersenne/work_file.hpp"

#include <fmt/format.h>

#include "cyclotome/mersenne/proof.hpp"
#include "deck/input_error.hpp"
#include "deck/text.hpp"
#include "gimps/assignment.hpp"
#include "store/digest.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using Kind = gimps::Assignment::Kind;

constexpr std::size_t kMaxGimpsFileBytes = std::size_t{512} << 20;

Order order_of(gimps::Assignment const& assignment, Settings const& settings) {
  Order order;
  order.id = assignment.id;
  order.known_factors = assignment.known_factors;
  bool const is_test = assignment.kind == Kind::prp || assignment.kind == Kind::lucas_lehmer;
  if (assignment.kind == Kind::factor)
    order.factoring = {assignment.factored_bits.value_or(1), assignment.to_bits};
  if (assignment.kind == Kind::pm1 || assignment.tests_saved > 0) {
    order.pm1 = {assignment.b1,
                 assignment.b2,
                 assignment.b2_start,
                 assignment.factored_bits,
                 assignment.tests_saved > 0 ? assignment.tests_saved : 1,
                 is_test};
  }
  if (is_test) {
    order.test = settings.deck_order.test.value_or(TestStep{});
    order.test->method =
        assignment.kind == Kind::prp ? mersenne::Method::prp : mersenne::Method::lucas_lehmer;
  }
  if (assignment.kind == Kind::cert) {
    std::filesystem::path const file =
        settings.work_file.parent_path() / fmt::format("M{}.cert", assignment.exponent);
    order.cert = {assignment.squarings, file,
                  exists(file) ? read_cert_file(file, assignment.exponent).second : ""};
  }
  return order;
}

void add_line(std::string_view line, int number, Settings& settings) {
  std::optional<gimps::Assignment> const assignment = gimps::parse_assignment(line);
  if (!assignment) return;
  Order order = order_of(*assignment, settings);
  order.line = number;
  std::vector<Order>& orders = settings.line_orders[assignment->exponent];
  for (Order const& other : orders) {
    if (order.test && other.test &&
        (order.test->method != other.test->method || order.known_factors != other.known_factors)) {
      throw gimps::BadLine(fmt::format(
          "line {} has another test of M{}, and an output folder holds one; run this in another",
          other.line, assignment->exponent));
    }
  }
  orders.push_back(std::move(order));
}

}  // namespace

std::vector<std::string> lines_of_file(std::filesystem::path const& path) {
  std::string const text = deck::read_file(path, kMaxGimpsFileBytes);
  if (text.contains('\0'))
    throw deck::InputError(path.string() + ": this is not plain text; save it as UTF-8 text");
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < text.size(); start += lines.back().size()) {
    std::size_t const end = std::min(text.find_first_of("\r\n", start), text.size());
    lines.push_back(text.substr(start, end - start + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1)));
  }
  return lines;
}

void read_work_file(Settings& settings) {
  for (int number = 0; std::string const& line : lines_of_file(settings.work_file)) {
    try {
      // Files that were joined have a mark where each began.
      add_line(deck::without_byte_order_mark(line), ++number, settings);
    } catch (gimps::BadLine const& problem) {
      settings.bad_lines.push_back(
          fmt::format("{}:{}: {}", settings.work_file.string(), number, problem.what()));
    }
  }
  for (auto const& [exponent, orders] : settings.line_orders)
    settings.exponents.push_back(exponent);
}

std::pair<mpz_class, std::string> read_cert_file(std::filesystem::path const& path, u32 exponent) {
  std::string const bytes = deck::read_file(path, kMaxGimpsFileBytes);
  mpz_class start = mersenne::from_bytes(bytes);
  if (bytes.size() != mersenne::residue_size(exponent) || start == 0 ||
      start >= mersenne::mersenne_number(exponent)) {
    throw gimps::BadLine(fmt::format("{} is not a residue of {} bytes; download it again",
                                     path.string(), mersenne::residue_size(exponent)));
  }
  return {std::move(start), store::Sha256().add(std::as_bytes(std::span(bytes))).hex()};
}

}  // namespace cyclotome::workloads::mersenne_job
