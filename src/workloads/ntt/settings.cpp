#include "workloads/ntt/settings.hpp"

#include <fmt/format.h>

#include <bit>

#include "deck/text.hpp"
#include "store/digest.hpp"

namespace nlohmann {

template <>
struct adl_serializer<mpz_class> {  // NOLINT(readability-identifier-naming): the library's name
  static void to_json(json& text, mpz_class const& value) { text = value.get_str(); }
  static void from_json(json const& text, mpz_class& value) { value = text.get<std::string>(); }
};

}  // namespace nlohmann

namespace cyclotome::ntt {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, modulus, on_points, length, generator, operation, order,
                                   is_negacyclic, coset, backend, checks_output)

}  // namespace cyclotome::ntt

namespace cyclotome::workloads::ntt_job {
namespace {

using Kind = deck::Value::Kind;
using ntt::Operation;

constexpr u64 kMaxRandomRows = u64{1} << 40;

class ListedPolynomials final : public numbers::Polynomials {
 public:
  explicit ListedPolynomials(Source source) : source_(std::move(source)) {}

  u64 count() override { return source_.count; }
  [[nodiscard]] u64 length() const override { return source_.length; }
  void read(u64 first_row, std::span<u64> out) override {
    std::copy_n(&source_.values.at(first_row * (source_.values.size() / source_.count)), out.size(),
                out.begin());
  }

 private:
  Source source_;
};

/// Gives the library's complaint the place of a value in the deck.
template <class Action>
void blaming(deck::Value const& value, Action const& action) try {
  action();
} catch (std::invalid_argument const& error) {
  value.fail(error.what());
}

void read_field(deck::Value const& field, ntt::Task& task) {
  bool const is_map = field.kind == Kind::map;
  if (is_map) field.allow_only({"modulus", "generator"});
  deck::Value const& modulus = is_map ? field.at("modulus", "17") : field;
  if (modulus.text().find_first_of("0123456789+-") == 0) {
    task.modulus = modulus.wide_integer(0, mpz_class(1) << 4096);
  } else {
    std::size_t const choice =
        modulus.choice({"goldilocks", "babybear", "bls12_381_fr", "bls12_381_g1"});
    task.modulus = choice < 2 ? mpz_class(choice == 0 ? ntt::kGoldilocks : ntt::kBabyBear)
                              : ntt::bls12_381_r();
    task.on_points = choice == 3;
  }
  blaming(modulus, [&] { task.generator = ntt::find_generator(task.modulus); });
  if (deck::Value const* const generator = field.find("generator"))
    task.generator = generator->wide_integer(0, ntt::bls12_381_r());
}

void read_operation(deck::Value const& root, ntt::Task& task) {
  deck::Value const& operation = root.at("operation", "forward");
  task.operation = static_cast<Operation>(operation.choice(kOperations));
  bool const is_product =
      task.operation == Operation::convolve || task.operation == Operation::square;
  bool const is_transform = !is_product && task.operation != Operation::bit_reverse;
  if (is_product && task.on_points)
    operation.fail("points have no product; use a field of numbers");
  auto const option = [&](char const* key, bool applies) {
    deck::Value const* const value = root.find(key);
    if (value != nullptr && !applies)
      value->fail(fmt::format("has no meaning for `{}`; remove it", operation.scalar));
    return value;
  };
  // A key that only states the default may stay, whatever the operation.
  auto const is_second = [&](char const* key, deck::Names const& choices, bool applies) {
    deck::Value const* const value = root.find(key);
    return value != nullptr && value->choice(choices) == 1 && option(key, applies) != nullptr;
  };
  option("other", task.operation == Operation::convolve);
  if (deck::Value const* const coset = option("coset", is_transform))
    task.coset = coset->wide_integer(1, task.modulus - 1);
  if (is_second("order", kOrders, is_transform)) task.order = ntt::Order::bit_reversed;
  if (is_second("backend", kBackends, true)) task.backend = ntt::Backend::reference;
  task.is_negacyclic = is_second("wrap", kWraps, is_transform || is_product);
  if (deck::Value const* const check = root.find("self_check")) task.checks_output = check->flag();
}

void read_values(deck::Value const& values, ntt::Task const& task, Source& source) {
  if (values.kind != Kind::list || values.children.empty())
    values.fail("write a list of rows, as in [[1, 2, 3, 4]]");
  numbers::Coefficients const coefficients(task.modulus, task.on_points);
  std::size_t const words = coefficients.words();
  for (deck::Value const& row : values.children.front().kind == Kind::list
                                    ? std::span(values.children)
                                    : std::span(&values, 1)) {
    if (source.count == 0) source.length = row.children.size();
    if (row.kind != Kind::list || row.children.size() != source.length) {
      row.fail(fmt::format("the rows are ragged: row {} has {} coefficients, and the first has {}",
                           source.count, row.children.size(), source.length));
    }
    for (u64 column = 0; column < source.length; ++column) {
      deck::Value const& value = row.children[column];
      std::optional<mpz_class> const number = deck::parse_integer(value.text());
      source.values.resize(source.values.size() + words);
      try {
        coefficients.parse(number && !task.on_points ? number->get_str() : value.scalar,
                           std::span(source.values).last(words));
      } catch (std::invalid_argument const& error) {
        value.fail(fmt::format("row {}, column {}: {}", source.count, column, error.what()));
      }
    }
    ++source.count;
  }
}

/// A file's count and length are left to be measured.
Source read_source(deck::Value const& value, ntt::Task const& task) {
  Source source;
  source.kind = Source::Kind::file;
  source.name = value.key;
  if (value.kind == Kind::scalar) {
    source.name = value.input_path();
    return source;
  }
  value.allow_only({"file", "dataset", "values", "random"});
  deck::Value const* const values = value.find("values");
  deck::Value const* const random = value.find("random");
  if ((values != nullptr || random != nullptr) && value.children.size() > 1)
    value.fail("give only one of `file`, `values` and `random`");
  if (values != nullptr) {
    source.kind = Source::Kind::values;
    read_values(*values, task, source);
  } else if (random != nullptr) {
    source.kind = Source::Kind::random;
    random->allow_only({"count", "length", "seed"});
    source.count = random->at("count", "16").integer(1, kMaxRandomRows);
    source.length = random->at("length", "4096").integer(1, ntt::kMaxLength);
    if (deck::Value const* const seed = random->find("seed"))
      source.seed = seed->integer(0, ~u64{0});
  } else {
    source.name = value.at("file", "polynomials.h5").input_path();
    if (deck::Value const* const dataset = value.find("dataset")) source.dataset = dataset->text();
  }
  return source;
}

/// `besides` is whatever else settles the rows' results.
rows::Input measure(deck::Value const& value, ntt::Task const& task, std::string const& besides,
                    store::Results const* earlier, Source& source) {
  source = read_source(value, task);
  if (source.kind == Source::Kind::file) {
    rows::Input input = rows::Input::of_files(
        {source.name}, source.dataset + besides, earlier, [&](std::string const& /*path*/) {
          auto const file = source.open(task);
          return rows::Measures{file->count(), file->length()};
        });
    source.count = input.rows();
    source.length = input.sources().front().measures.width;
    if (source.count == 0)
      value.fail(
          fmt::format("{} holds no polynomial; write a line of numbers for each", source.name));
    return input;
  }
  std::string const stamp =
      source.kind == Source::Kind::random
          ? fmt::format("seed {}", source.seed)
          : store::Sha256().add(std::as_bytes(std::span(source.values))).hex();
  return rows::Input::made_up(source.name, stamp + besides, {source.count, source.length});
}

void check_length(deck::Value const& root, ntt::Task const& task) {
  deck::Value const& input = *root.find("input");
  bool const is_reversal = task.operation == Operation::bit_reverse;
  if (!is_reversal) {
    ntt::Task with_good_generator = task;
    with_good_generator.generator = ntt::find_generator(task.modulus);
    blaming(input, [&] { return with_good_generator.domain(); });
    blaming(*root.find("field"), [&] { return task.domain(); });
  }
  if ((is_reversal || task.order == ntt::Order::bit_reversed) &&
      (!std::has_single_bit(task.length) || task.length > ntt::kMaxLength)) {
    input.fail(fmt::format(
        "the length {} has no bit-reversed order; it must be a power of two, at most 2^28",
        task.length));
  }
}

}  // namespace

std::unique_ptr<numbers::Polynomials> Source::open(ntt::Task const& task) const {
  numbers::Coefficients const coefficients(task.modulus, task.on_points);
  if (kind == Kind::values) return std::make_unique<ListedPolynomials>(*this);
  if (kind == Kind::random) return numbers::random_polynomials(count, length, seed, coefficients);
  return numbers::open_polynomials(name, dataset, coefficients);
}

void to_json(nlohmann::json& json, Settings const& settings) {
  json = std::tie(settings.task, settings.input, settings.other);
}

void from_json(nlohmann::json const& json, Settings& settings) {
  settings = {json.at(0), json.at(1), json.at(2)};
}

Assignment Assignment::read(deck::Value const& root, store::Results const* earlier) {
  Assignment assignment;
  auto& [task, input, other] = assignment.settings;
  read_field(root.at("field", "{modulus: 17, generator: 3}"), task);
  read_operation(root, task);
  deck::Value const& given = root.at("input", "{values: [[1, 2, 3, 4]]}");
  std::string besides;
  if (task.operation == Operation::convolve) {
    rows::Input const measured =
        measure(root.at("other", "{file: b.h5}"), task, "", nullptr, other);
    besides = fmt::format("; other: {}, {} rows, {}", other.name, other.count,
                          measured.sources().front().stamp);
  }
  assignment.input = measure(given, task, besides, earlier, input);
  task.length = input.length;
  if (other.kind != Source::Kind::none &&
      (other.length != input.length || (other.count != input.count && other.count != 1))) {
    root.find("other")->fail(fmt::format(
        "it has {} rows of length {}, and `input` has {} of length {}; give the same shape, or one "
        "row for all",
        other.count, other.length, input.count, input.length));
  }
  check_length(root, task);
  return assignment;
}

}  // namespace cyclotome::workloads::ntt_job
