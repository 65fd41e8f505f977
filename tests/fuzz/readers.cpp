// A libFuzzer target. An input's first line picks a reader, and the rest is its file. Any error
// but a message about the input is a finding.
#include <fstream>

#include "deck/deck.hpp"
#include "deck/input_error.hpp"
#include "gimps/proof_file.hpp"
#include "workloads/kzg/batch.hpp"
#include "workloads/modexp/reader.hpp"
#include "workloads/ntt/settings.hpp"
#include "workloads/workload.hpp"

namespace {

using namespace cyclotome;

std::map<std::string, std::string> const kDecks{
    {"exponents", "job: mersenne\nexponents: {file: input}\ntrial_factor: {to_bits: 20}"},
    {"worktodo", "job: mersenne\nexponents: {worktodo: input}"},
    {"powers", "job: modexp\ninput: {file: input}"},
    {"ntt", "job: ntt\nfield: goldilocks\noperation: forward\ninput: {file: input}"},
    {"points", "job: ntt\nfield: bls12_381_g1\noperation: forward\ninput: {file: input}"},
    {"blobs", "job: kzg\nsetup: {insecure_secret: 5, custom: true}\nblobs: {file: input}"},
    {"cells", "job: kzg\nsetup: {insecure_secret: 5, custom: true}\ncells: {file: input}"},
    {"polynomials", "job: kzg\nsetup: {insecure_secret: 5}\npolynomials: input\ncell_size: 1"},
    {"setup",
     "job: kzg\nsetup: {file: input}\npolynomials: {random: {count: 1, length: 2}}\ncell_size: 1"}};

std::map<std::string, workloads::rows::ReaderMaker> const kRowReaders{
    {"kzg", workloads::kzg_job::make_reader},
    {"ntt", workloads::ntt_job::make_reader},
    {"modexp", workloads::modexp_job::make_reader}};

void read_deck(std::string const& text, bool reads_rows) {
  deck::Deck const deck = deck::parse(text, "deck.yaml");
  std::string const name = deck.root.at("job", "").text();
  auto const job = workloads::named(name).read(deck.root, {"absent", nullptr, {}});
  if (!reads_rows || !kRowReaders.contains(name)) return;
  auto const input = workloads::rows::Input::from_table(job->tables().at("inputs"));
  kRowReaders.at(name)(job->worker_settings().at("job"))(
      input.spans(0, std::min<u64>(input.rows(), 8)));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(char const* bytes, std::size_t size) try {
  std::string_view const all(bytes, size);
  std::string const reader(all.substr(0, all.find('\n')));
  std::string const content(all.substr(std::min(reader.size() + 1, size)));
  std::ofstream("input", std::ios::binary) << content;
  if (kDecks.contains(reader)) {
    read_deck(kDecks.at(reader), true);
  } else if (reader == "proof") {
    try {
      gimps::read_proof("input");
    } catch (std::runtime_error const&) {
      return 0;  // Its way of refusing a file.
    }
  } else if (!content.contains('/') && !content.contains("..") && !content.contains('\\')) {
    // Such a deck can name no file outside the working folder.
    read_deck(content, false);
  }
  return 0;
} catch (deck::InputError const&) {
  return 0;
}
