#include "workloads/modexp/job.hpp"

#include <fmt/format.h>

#include "cyclotome/device/description.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "deck/text.hpp"
#include "workloads/modexp/reader.hpp"
#include "workloads/numbers/export.hpp"
#include "workloads/rows/job.hpp"

namespace cyclotome::workloads::modexp_job {
namespace {

using modexp::kBase;
using modexp::kExponent;
using modexp::kModulus;
/// The most limbs in each column.
using Widths = std::array<std::size_t, 3>;

constexpr u64 kMaxBits = 64 * modexp::kMaxLimbs;
constexpr u64 kMaxRandomCases = u64{1} << 40;

u64 packed(Widths const& widths) { return widths[0] | widths[1] << 8 | widths[2] << 16; }
Widths unpacked(u64 bytes) { return {bytes & 0xff, bytes >> 8 & 0xff, bytes >> 16}; }

/// Reads every row, so that a bad one is found before any work is done.
rows::Measures scan(CaseSource const& source) {
  std::unique_ptr<Cases> const cases = open_cases(source);
  modexp::Operands operands;
  Widths widths{};
  u64 count = 0;
  for (u64 more = 0; (more = cases->read(count, 1 << 14, operands)) > 0; count += more) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths.at(i) = std::max(widths.at(i), operands.at(i).limbs);
  }
  return {count, packed(widths)};
}

rows::Input read_random(deck::Value const& random, CaseSource& source) {
  random.allow_only({"count", "bits", "exponent_bits", "seed"});
  auto const optional = [&](char const* key, u64 least, u64 most, u64 otherwise) {
    return random.find(key) == nullptr ? otherwise : random.find(key)->integer(least, most);
  };
  std::vector<u64> const& modulus = source.constants[kModulus];
  source.count = random.at("count", "1000").integer(1, kMaxRandomCases);
  source.bits =
      optional("bits", 1, kMaxBits,
               modulus.empty() ? 64 : mpz_sizeinbase(field::from_limbs(modulus).get_mpz_t(), 2));
  source.exponent_bits = optional("exponent_bits", 1, kMaxBits, source.bits);
  source.seed = optional("seed", 0, ~u64{0}, 0);
  std::size_t const limbs = (source.bits + 63) / 64;
  return rows::Input::made_up(
      "random",
      fmt::format("seed {}, {} and {} bits", source.seed, source.bits, source.exponent_bits),
      {source.count, packed({limbs, (source.exponent_bits + 63) / 64, limbs})});
}

rows::Input read_input(deck::Value const& input, store::Results const* earlier,
                       CaseSource& source) {
  bool const is_name = input.kind == deck::Value::Kind::scalar;
  if (!is_name) input.allow_only({"file", "random"});
  if (deck::Value const* const random = input.find("random")) {
    if (input.children.size() > 1) random->fail("give either `random` or a file, not both");
    return read_random(*random, source);
  }
  source.path = (is_name ? input : input.at("file", "cases.csv")).input_path();
  std::string columns;
  for (std::size_t i = 0; i < kColumns.size(); ++i) {
    if (source.constants.at(i).empty()) columns += fmt::format(" {}", kColumns[i]);
  }
  if (columns.empty()) input.fail("the deck gives every column; leave one to the file");
  rows::Input measured =
      rows::Input::of_files({source.path}, "columns" + columns, earlier,
                            [&](std::string const& /*path*/) { return scan(source); });
  if (measured.rows() == 0)
    input.fail(fmt::format("{} has no rows; it needs the columns{}", source.path, columns));
  return measured;
}

/// On a CPU core, with reading and writing.
double row_seconds(Widths const& widths) {
  auto const limbs = static_cast<double>(widths[kModulus]);
  return 1e-7 + 64e-9 * static_cast<double>(widths[kExponent]) * (3 * limbs + 0.25 * limbs * limbs);
}

/// Enough to fill the device several times over, within a rank's memory and about a CPU's second.
u64 batch_rows(Widths const& widths) {
  bool const is_gpu = device::describe().is_gpu;
  u64 const fitting = (is_gpu ? 256 << 20 : 4 << 20) /
                      (sizeof(u64) * (widths[kBase] + widths[kExponent] + 2 * widths[kModulus]));
  return std::min(fitting, static_cast<u64>((is_gpu ? 1000 : 1) / row_seconds(widths)));
}

std::unique_ptr<Job> read_job(deck::Value const& root, Setting const& setting) {
  Settings settings;
  rows::Plan plan;
  deck::Names const forms{"standard", "montgomery"};
  if (deck::Value const* const form = root.find("form"))
    settings.form = static_cast<modexp::Form>(form->choice(forms));
  if (deck::Value const* const check = root.find("self_check"))
    settings.checks_output = check->flag();
  for (std::size_t i = 0; i < kColumns.size(); ++i) {
    deck::Value const* const value = root.find(kColumns[i]);
    if (value == nullptr) continue;
    std::optional<mpz_class> const number = deck::parse_integer(value->text());
    if (!number || (*number >> kMaxBits) != 0 || (i == kModulus && *number == 0)) {
      value->fail(
          fmt::format("{} is not allowed; give a whole number from {} up, of at most 4096 bits",
                      deck::quoted(value->scalar), i == kModulus ? 1 : 0));
    }
    settings.source.constants.at(i).resize(field::limbs_in(*number));
    field::write_limbs(*number, settings.source.constants.at(i));
    plan.recipe[value->key] = number->get_str();
    plan.steps.push_back(fmt::format("{}: {:.80} in every row, in place of any column of that name",
                                     value->key, number->get_str()));
  }
  plan.input = read_input(root.at("input", "{file: cases.csv}"), setting.earlier, settings.source);
  Widths widths = unpacked(plan.input.sources().front().measures.width);
  for (std::size_t i = 0; std::vector<u64> const& constant : settings.source.constants) {
    if (!constant.empty()) widths.at(i) = constant.size();
    ++i;
  }
  settings.limbs = widths[kModulus];

  plan.noun = "power";
  plan.notes["form"] = plan.recipe["form"] = forms[static_cast<int>(settings.form)];
  plan.recipe["the limbs of the widest modulus"] = std::to_string(settings.limbs);
  plan.layout = {{{"values", store::BulkDataset::Type::integer, {settings.limbs}}},
                 batch_rows(widths),
                 row_seconds(widths)};
  plan.make_reader = make_reader;
  plan.steps.push_back(
      fmt::format("results: {} limb(s) each, in {} form", settings.limbs, plan.recipe["form"]));
  plan.device_bytes = settings.device_bytes = modexp::Exponentiator::device_bytes(
      widths, std::min(plan.layout.batch_rows, plan.input.rows()));
  plan.settings = settings;
  return rows::make_job(std::move(plan), setting);
}

}  // namespace

Workload workload() {
  return {"modexp",
          {"input", "base", "exponent", "modulus", "form", "self_check"},
          read_job,
          [](cluster::Message const& settings) { return rows::make_worker(settings, make_reader); },
          numbers::print_values,
          self_tests,
          benchmarks,
          rows::verify_parts};
}

}  // namespace cyclotome::workloads::modexp_job
