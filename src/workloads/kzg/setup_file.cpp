#include "workloads/kzg/setup_file.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "deck/table.hpp"
#include "deck/text.hpp"
#include "store/digest.hpp"
#include "workloads/kzg/hex.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

constexpr std::string_view kMainnet =
    "d39b9f2d047cc9dca2de58f264b6a09448ccd34db967881a6713eacacf0f26b7";
/// Older copies end before the monomial points, which follow from the others.
constexpr std::string_view kMainnetWithoutMonomial =
    "19d2f6029b7f0452c27473dfe2761a99b8dd368a134cf2bac064f8c5b569919c";
constexpr std::string_view kGeneratorStart = "97f1d3a73197d794";

template <class Point>
void append(std::vector<Point>& points, std::string const& hex, std::string_view section) try {
  from_hex(hex, points.emplace_back());
} catch (std::invalid_argument const& error) {
  throw std::invalid_argument(
      fmt::format("{} point {}: {}; the file is cut, or has lost or gained a line", section,
                  points.size() - 1, error.what()));
}

kzg::SetupPoints from_json(std::string_view text) try {
  auto const json = nlohmann::json::parse(text);
  kzg::SetupPoints points;
  auto const read = [&](auto& list, char const* key) {
    if (!json.contains(key)) return;
    for (nlohmann::json const& hex : json.at(key)) append(list, hex.get<std::string>(), key);
  };
  read(points.monomial, "g1_monomial");
  read(points.lagrange, "g1_lagrange");
  read(points.g2, "g2_monomial");
  return points;
} catch (nlohmann::json::exception const& error) {
  throw std::invalid_argument(
      fmt::format("it is cut, or not a setup in JSON ({:.150})", error.what()));
}

/// Without titles, comments, quotes and separators.
std::string words_in(std::string_view text) {
  std::string words;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    deck::Fields fields(deck::content_of(deck::trimmed(line)), deck::separator_of(line));
    if (words.empty() && deck::is_title(fields)) continue;
    while (std::optional<std::string_view> const field = fields.next()) words.append(*field) += ' ';
  }
  return words;
}

kzg::SetupPoints from_text(std::string_view text) {
  std::istringstream words(words_in(text));
  std::size_t g1_count = 0;
  std::size_t g2_count = 0;
  if (!(words >> g1_count >> g2_count))
    throw std::invalid_argument("it does not start with the numbers of G1 and G2 points");
  kzg::SetupPoints points;
  std::string word;
  auto const read = [&](auto& list, std::size_t count, std::string_view section) {
    while (list.size() < count) {
      if (!(words >> word))
        throw std::invalid_argument(fmt::format("it is cut: it ends after {} of {} {} points",
                                                list.size(), count, section));
      append(list, word, section);
    }
  };
  read(points.lagrange, g1_count, "Lagrange");
  read(points.g2, g2_count, "G2");
  if (!(words >> std::ws).eof()) read(points.monomial, g1_count, "monomial");
  if (words >> word)
    throw std::invalid_argument(fmt::format("{} follows its last point", deck::quoted(word)));
  return points;
}

std::string canonical_text(kzg::SetupPoints const& points) {
  if (points.insecure_secret) return "insecure secret " + to_hex(*points.insecure_secret);
  std::string text = fmt::format(
      "{}\n{}\n", std::max(points.lagrange.size(), points.monomial.size()), points.g2.size());
  for (auto const& point : points.lagrange) text += to_hex(point) + '\n';
  for (auto const& point : points.g2) text += to_hex(point) + '\n';
  for (auto const& point : points.monomial) text += to_hex(point) + '\n';
  return text;
}

}  // namespace

kzg::SetupPoints parse_setup(std::string const& text) {
  std::string_view const content = deck::trimmed(deck::without_byte_order_mark(text));
  kzg::SetupPoints points = content.starts_with('{') ? from_json(content) : from_text(content);
  if (points.g2.size() < 2 || (points.lagrange.empty() && points.monomial.empty())) {
    throw std::invalid_argument("it needs G1 points, and at least two of G2");
  }
  if (points.lagrange.size() > 1 && to_hex(points.lagrange[0]).starts_with(kGeneratorStart)) {
    throw std::invalid_argument(
        "its sections are swapped: monomial points stand where the Lagrange ones belong");
  }
  return points;
}

std::string digest_of(kzg::SetupPoints const& points) {
  std::string const text = canonical_text(points);
  return store::Sha256().add(std::as_bytes(std::span(text))).hex();
}

std::string difference_from_mainnet(kzg::SetupPoints const& points) {
  if (points.insecure_secret) return "its secret is known";
  if (digest_of({{}, points.lagrange, points.g2, {}}) != kMainnetWithoutMonomial) {
    return "its Lagrange or G2 points are altered, or from another ceremony";
  }
  return points.monomial.empty() || digest_of(points) == kMainnet
             ? ""
             : "its monomial points are altered";
}

}  // namespace cyclotome::workloads::kzg_job
