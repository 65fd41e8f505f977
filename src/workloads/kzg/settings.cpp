#include "workloads/kzg/settings.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <cstring>

#include "cyclotome/ntt/domain.hpp"
#include "deck/input_error.hpp"
#include "deck/text.hpp"
#include "workloads/kzg/scalars.hpp"
#include "workloads/kzg/setup_file.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

namespace fs = std::filesystem;

constexpr u64 kMaxCoefficients = 1 << 22;
constexpr std::size_t kMaxPoints = 4096;
constexpr std::size_t kMaxSetupBytes = std::size_t{1} << 30;

/// A list's entries, or a single value as a list of one.
std::span<deck::Value const> entries(deck::Value const& value) {
  return value.kind == deck::Value::Kind::list ? std::span(value.children) : std::span(&value, 1);
}

/// A folder gives all its files but hidden ones, by name, with 9 before 10.
std::vector<std::string> files_named(deck::Value const& names) {
  std::vector<std::string> files;
  for (deck::Value const& name : entries(names)) {
    fs::path const path = name.input_path();
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    auto const first = std::ssize(files);
    for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory()) {
        files.push_back(entry->path());
      }
    }
    std::sort(files.begin() + first, files.end(), [](std::string const& a, std::string const& b) {
      return strverscmp(a.c_str(), b.c_str()) < 0;
    });
  }
  return files;
}

/// Gives the files' names.
std::vector<std::string> read_input(deck::Value const& input, InputOptions& options) {
  options.dataset = "/" + input.key;
  if (input.kind == deck::Value::Kind::scalar || input.kind == deck::Value::Kind::list)
    return files_named(input);
  input.allow_only(options.kind == InputKind::cells
                       ? deck::Names{"file"}
                       : deck::Names{"file", "format", "dataset", "random"});
  if (deck::Value const* const random = input.find("random")) {
    if (input.children.size() > 1) random->fail("give either `random` or a file, not both");
    bool const is_blobs = options.kind == InputKind::blobs;
    random->allow_only(is_blobs ? deck::Names{"count", "seed"}
                                : deck::Names{"count", "length", "seed"});
    options.random_count = random->at("count", "512").integer(1, u64{1} << 32);
    options.random_length =
        is_blobs ? kzg::kBlobScalars : random->at("length", "4096").integer(1, kMaxCoefficients);
    if (deck::Value const* const seed = random->find("seed"))
      options.random_seed = seed->integer(0, ~u64{0});
    return {"random"};
  }
  if (deck::Value const* const format = input.find("format")) {
    deck::Names const formats{"raw", "hex", "json", "ssz_sidecars", "hdf5"};
    options.format = formats[format->choice(formats)];
  }
  if (deck::Value const* const dataset = input.find("dataset")) options.dataset = dataset->text();
  return files_named(input.at("file", input.key + ".h5"));
}

deck::Value const& input_of(deck::Value const& root, InputOptions& options) {
  deck::Value const* chosen = nullptr;
  for (auto const& [key, kind] : {std::pair{"blobs", InputKind::blobs},
                                  {"cells", InputKind::cells},
                                  {"polynomials", InputKind::polynomials}}) {
    deck::Value const* const input = root.find(key);
    if (input == nullptr) continue;
    if (chosen != nullptr) input->fail("give only one of blobs, cells and polynomials");
    chosen = input;
    options.kind = kind;
  }
  return chosen != nullptr ? *chosen : root.at("blobs", "{file: blobs.bin}");
}

/// The width is the first polynomial's length.
rows::Measures measure(std::string const& path, InputOptions const& options) {
  std::unique_ptr<InputFile> const file = open_input(path, options);
  if (options.kind != InputKind::polynomials || file->size() == 0) return {file->size()};
  try {
    return {file->size(), file->read(0).scalars.size()};
  } catch (std::invalid_argument const&) {
    return {file->size()};
  }
}

rows::Input measure_input(deck::Value const& input, InputOptions& options,
                          store::Results const* earlier) {
  std::vector<std::string> const files = read_input(input, options);
  if (options.random_count > 0) {
    return rows::Input::made_up(
        files.front(),
        fmt::format("seed {}, length {}", options.random_seed, options.random_length),
        {options.random_count, options.random_length});
  }
  return rows::Input::of_files(
      files, fmt::format("{} {} {}", input.key, options.dataset, options.format), earlier,
      [&](std::string const& path) { return measure(path, options); });
}

void read_shape(deck::Value const& root, deck::Value const& input, rows::Source const& first,
                Recipe& recipe) {
  u64 length = first.measures.width;
  try {
    if (length == 0) length = open_input(first.path, recipe.input)->read(0).scalars.size();
  } catch (std::invalid_argument const& error) {
    throw deck::InputError(fmt::format("{}: polynomial 0: {}", first.path, error.what()));
  }
  if (!std::has_single_bit(length) || length > kMaxCoefficients) {
    input.fail(fmt::format(
        "the polynomials have {} coefficients; pad them with zeros to a power of two, at most {}",
        length, kMaxCoefficients));
  }
  deck::Value const& cell_size = root.at("cell_size", "16");
  recipe.shape = {static_cast<int>(length), static_cast<int>(cell_size.integer(1, length)),
                  kzg::kEip7594Shape.generator};
  if (!std::has_single_bit(static_cast<u64>(recipe.shape.cell_size)))
    cell_size.fail("must be a power of two");
  if (deck::Value const* const generator = root.find("generator")) {
    recipe.shape.generator = generator->integer(2, ~u64{0});
    if (mpz_ui_kronecker(recipe.shape.generator, ntt::bls12_381_r().get_mpz_t()) != -1) {
      generator->fail("is a square modulo r, so its roots of unity lack their order; use 7 or 5");
    }
  }
  deck::Value const* const order = root.find("order");
  recipe.order = order != nullptr && order->choice({"natural", "bit_reversed"}) == 1
                     ? kzg::Order::bit_reversed
                     : kzg::Order::natural;
}

void read_outputs(deck::Value const& root, Recipe& recipe) {
  bool const is_polynomials = recipe.input.kind == InputKind::polynomials;
  for (char const* const key :
       is_polynomials ? std::vector{"points"} : std::vector{"cell_size", "generator", "order"}) {
    if (deck::Value const* const misplaced = root.find(key))
      misplaced->fail(is_polynomials ? "is only for blobs and cells; remove it"
                                     : "is only for polynomials; remove it");
  }
  deck::Names choices{"commitments", "versioned_hashes", "cell_proofs"};
  recipe.compute = {choices.begin(), choices.end()};
  if (!is_polynomials) choices.insert(choices.end(), {"blob_proofs", "cells"});
  if (recipe.input.kind == InputKind::cells) {
    choices.emplace_back("valid");
    recipe.compute.emplace("cells");
  }
  if (deck::Value const* const points = root.find("points")) {
    if (points->children.size() > kMaxPoints)
      points->fail(fmt::format("give at most {} points", kMaxPoints));
    for (deck::Value const& point : entries(*points))
      recipe.points.push_back(to_scalar(point.wide_integer(0, ntt::bls12_381_r() - 1)));
  }
  deck::Value const* const compute = root.find("compute");
  if (compute == nullptr) return;
  recipe.compute.clear();
  for (deck::Value const& name : entries(*compute))
    recipe.compute.emplace(choices[name.choice(choices)]);
  if (recipe.compute.empty() && recipe.points.empty())
    compute->fail(fmt::format("name at least one of {}", fmt::join(choices, ", ")));
  if (recipe.compute.contains("valid") && recipe.compute.size() + recipe.points.size() > 1)
    compute->fail("`valid` stands alone; put the rest in another deck");
}

void read_setup(deck::Value const& setup, Settings& settings) {
  bool custom = false;
  if (setup.kind == deck::Value::Kind::scalar) {
    settings.setup_file = setup.input_path();
  } else {
    setup.allow_only({"file", "custom", "insecure_secret"});
    custom = setup.find("custom") != nullptr && setup.find("custom")->flag();
    if (deck::Value const* const secret = setup.find("insecure_secret")) {
      if (setup.find("file") != nullptr) secret->fail("give either a secret or a file, not both");
      settings.secret = to_scalar(secret->wide_integer(1, ntt::bls12_381_r() - 1));
    } else {
      settings.setup_file = setup.at("file", "trusted_setup.txt").input_path();
    }
  }
  kzg::SetupPoints const points = settings.load_setup();
  std::string const difference = difference_from_mainnet(points);
  settings.recipe.setup_digest = digest_of(points);
  settings.is_mainnet = difference.empty();
  if (!settings.is_mainnet && !custom && settings.recipe.input.kind != InputKind::polynomials) {
    setup.fail(
        fmt::format("this is not mainnet's setup: {}. Get trusted_setup.txt from c-kzg-4844, or "
                    "add `custom: true`",
                    difference));
  }
  std::size_t const count = std::max(points.monomial.size(), points.lagrange.size());
  if (!points.insecure_secret && std::cmp_less(count, settings.recipe.shape.coefficients)) {
    setup.fail(fmt::format("it has {} points, too few for {} coefficients", count,
                           settings.recipe.shape.coefficients));
  }
}

}  // namespace

kzg::SetupPoints Settings::load_setup() const try {
  return setup_file.empty() ? kzg::SetupPoints{{}, {}, {}, secret}
                            : parse_setup(deck::read_file(setup_file, kMaxSetupBytes));
} catch (std::invalid_argument const& error) {
  throw deck::InputError(fmt::format("{}: {}", setup_file, error.what()));
}

std::vector<store::BulkDataset> Settings::datasets() const {
  using Type = store::BulkDataset::Type;
  constexpr u64 kPoint = sizeof(kzg::Point);
  std::vector<store::BulkDataset> all{
      {"commitments", Type::byte, {kPoint}},
      {"versioned_hashes", Type::byte, {sizeof(kzg::Hash)}},
      {"blob_proofs", Type::byte, {kPoint}},
      {"cells", Type::byte, {kzg::kCells, kCellBytes}},
      {"cell_proofs", Type::byte, {static_cast<u64>(recipe.shape.proofs()), kPoint}},
      {"valid", Type::byte, {}}};
  std::erase_if(all, [&](store::BulkDataset const& dataset) {
    return !recipe.compute.contains(dataset.name);
  });
  if (!recipe.points.empty()) {
    all.push_back({"point_proofs", Type::byte, {recipe.points.size(), kPoint}});
    all.push_back({"point_values", Type::byte, {recipe.points.size(), sizeof(kzg::Scalar)}});
  }
  all.push_back({"source/file", Type::text, {name_width}, 0});
  for (char const* const name : {"source/position", "source/slot", "source/index"})
    all.push_back({name, Type::integer, {}});
  return all;
}

Assignment Assignment::read(deck::Value const& root, store::Results const* earlier) {
  Assignment assignment;
  Settings& settings = assignment.settings;
  if (deck::Value const* const policy = root.find("on_invalid"))
    settings.skips_invalid = policy->choice({"stop", "skip"}) == 1;
  if (deck::Value const* const check = root.find("self_check"))
    settings.checks_output = check->flag();
  deck::Value const& setup = root.at("setup", "{file: trusted_setup.txt}");
  deck::Value const& input = input_of(root, settings.recipe.input);
  read_outputs(root, settings.recipe);
  assignment.input = measure_input(input, settings.recipe.input, earlier);
  for (rows::Source const& source : assignment.input.sources())
    settings.name_width = std::max(settings.name_width, source.path.size());
  if (assignment.input.rows() == 0)
    input.fail(fmt::format("there are no {} here; check the file's name", input.key));
  if (settings.recipe.input.kind == InputKind::polynomials)
    read_shape(root, input, assignment.input.source_of(0), settings.recipe);
  read_setup(setup, settings);
  return assignment;
}

}  // namespace cyclotome::workloads::kzg_job
