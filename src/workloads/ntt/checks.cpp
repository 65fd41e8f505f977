// What `selftest` and `bench` do for the transforms.
#include <fmt/format.h>

#include "cyclotome/device/description.hpp"
#include "cyclotome/ntt/transformer.hpp"
#include "deck/hex.hpp"
#include "workloads/ntt/job.hpp"
#include "workloads/numbers/polynomials.hpp"

namespace cyclotome::workloads::ntt_job {
namespace {

using ntt::Operation;
using Words = std::vector<u64>;

struct NamedField {
  char const* name;
  mpz_class modulus;
  bool on_points = false;

  [[nodiscard]] ntt::Task task(int length_bits, Operation operation = Operation::forward) const {
    return {modulus, on_points, u64{1} << length_bits, ntt::find_generator(modulus), operation};
  }
};

/// One for each kernel. Each has a root of order 2^27 or more.
std::vector<NamedField> named_fields() {
  return {{"babybear", ntt::kBabyBear}, {"32", 0xc0000001},
          {"60", 0xfffffa000000001},    {"goldilocks", ntt::kGoldilocks},
          {"64", 0xffffffff70000001},   {"128", mpz_class("ffffffffffffffffffffd30000000001", 16)},
          {"fr", ntt::bls12_381_r()},   {"g1", ntt::bls12_381_r(), true}};
}

Words random_rows(ntt::Task const& task, u64 count) {
  Words words(count * task.length * task.element_bytes() / sizeof(u64));
  numbers::random_polynomials(count, task.length, 1, {task.modulus, task.on_points})
      ->read(0, words);
  return words;
}

/// Empty if the built-in check failed on the way.
Words transformed(ntt::Task const& task, Words const& input, Words const& other = {}) {
  Words output(input.size());
  int const failures = ntt::make_transformer(task)->run(
      deck::bytes_of(input), deck::bytes_of(other), deck::bytes_of(output));
  return failures == 0 ? output : Words{};
}

bool gives_known_answers() {
  auto const task = [](Operation operation) { return ntt::Task{17, false, 4, 3, operation}; };
  Words const row{1, 2, 3, 4};
  return transformed(task(Operation::forward), row) == Words{10, 6, 15, 7} &&
         transformed(task(Operation::square), row) == Words{9, 11, 9, 3} &&
         transformed(task(Operation::convolve), row, {5, 6, 7, 8}) == Words{15, 0, 15, 9};
}

/// In one pass and in several, with every layout.
bool agrees_with_reference(NamedField const& field) {
  for (int const bits : field.on_points ? std::vector{2} : std::vector{5, 13}) {
    Words const input = random_rows(field.task(bits), 2);
    for (int choice = 0; choice < (field.on_points ? 4 : 10); ++choice) {
      ntt::Task task = field.task(bits, static_cast<Operation>(choice / 2));
      task.order = static_cast<ntt::Order>(choice % 2);
      task.is_negacyclic = choice % 2 == 1;
      Words const other = task.operation == Operation::convolve ? input : Words{};
      Words const staged = transformed(task, input, other);
      task.backend = ntt::Backend::reference;
      if (staged.empty() || staged != transformed(task, input, other)) return false;
    }
  }
  return true;
}

/// A long row is timed alone, and short ones in a batch that fills the device.
int batch_bits(NamedField const& field, int length_bits, bool is_gpu) {
  if (field.on_points) return is_gpu ? 18 : 9;
  if (length_bits >= 20) return length_bits;
  return is_gpu ? 26 : 18;
}

Benchmark timing(std::string const& name, ntt::Task task, int total_bits) {
  u64 const count = std::max<u64>((u64{1} << total_bits) / task.length, 1);
  task.checks_output = false;
  return {"ntt_" + name, fmt::format("length={} rows={}", task.length, count), "rows",
          [=]() -> Benchmark::Run {
            std::shared_ptr<ntt::Transformer> const transformer = ntt::make_transformer(task);
            Words const input = random_rows(task, count);
            return
                [transformer, count, run = transformer->workout(deck::bytes_of(input))](u64 times) {
                  run(times);
                  return static_cast<double>(times * count);
                };
          }};
}

}  // namespace

std::vector<SelfTest> self_tests() {
  std::vector<SelfTest> tests{{"ntt_known_answers", gives_known_answers}};
  for (NamedField const& field : named_fields())
    tests.push_back(
        {fmt::format("ntt_{}", field.name), [=] { return agrees_with_reference(field); }});
  return tests;
}

std::vector<Benchmark> benchmarks(BenchmarkOptions const& options) {
  bool const is_gpu = device::describe().is_gpu;
  std::vector<Benchmark> all;
  for (NamedField const& field : named_fields()) {
    std::vector<int> const usual = field.on_points ? std::vector{4, 9}
                                   : is_gpu        ? std::vector{12, 16, 20, 24}
                                                   : std::vector{12, 16, 20};
    for (int const bits : BenchmarkOptions::chosen(options.log_lengths, usual)) {
      if ((field.modulus - 1) % (u64{1} << bits) != 0) continue;
      all.push_back(timing(field.name, field.task(bits), batch_bits(field, bits, is_gpu)));
    }
  }
  NamedField const goldilocks{"", ntt::kGoldilocks};
  ntt::Task task = goldilocks.task(20);
  task.order = ntt::Order::bit_reversed;
  all.push_back(timing("unordered", task, 20));
  task = goldilocks.task(20);
  task.backend = ntt::Backend::reference;
  all.push_back(timing("reference", task, 20));
  all.push_back(timing("convolve", goldilocks.task(20, Operation::convolve), 20));
  all.push_back(timing("bit_reverse", goldilocks.task(20, Operation::bit_reverse), 20));
  return all;
}

}  // namespace cyclotome::workloads::ntt_job
