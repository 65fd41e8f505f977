#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cluster/log.hpp"
#include "deck/input_error.hpp"
#include "deck/text.hpp"
#include "deck/value.hpp"

namespace cyclotome::cli {
namespace {

int dispatch(int argc, char** argv) {
  CLI::App app("Mersenne primes, KZG proofs, NTTs and modular powers on GPU clusters.",
               "cyclotome");
  app.set_version_flag("--version", version);
  app.require_subcommand(0, 1);
  int exit_status = kBadInput;
  auto const command = [&](char const* name, char const* summary, std::string const& example,
                           auto action) {
    return app.add_subcommand(name, summary)
        ->footer("Example: " + example)
        ->callback([&exit_status, action] { exit_status = action(); });
  };

  DeckArguments deck;
  auto const takes_deck = [&](CLI::App* reader, char const* name, char const* summary) {
    reader->add_option(name, deck.path, summary)->required();
    reader->add_option("--set", deck.overrides, "Override a key of the deck")
        ->type_name("KEY.PATH=VALUE")
        ->allow_extra_args(false);
    return reader;
  };
  takes_deck(command("run", "Start or resume a deck's run", "mpirun -n 4 cyclotome run deck.yaml",
                     [&] { return run(deck); }),
             "deck", "A YAML file");
  takes_deck(command("check", "Validate a deck and print its plan",
                     "cyclotome check deck.yaml --set trial_factor.to_bits=60",
                     [&] { return check(deck); }),
             "deck", "A YAML file");
  bool json = false;
  takes_deck(command("status", "Show a live or stopped run, rank by rank",
                     "cyclotome status out/first_run", [&] { return status(deck, json); }),
             "output", "A run's output folder, or its deck")
      ->add_flag("--json", json, "Print JSON");

  std::string output;
  std::string format = "csv";
  bool only_new = false;
  CLI::App* const exporter = command("export", "Print a run's results as text",
                                     "cyclotome export out/first_run --format perfect",
                                     [&] { return export_results(output, format, only_new); });
  exporter->add_option("output", output, "A run's output folder")->required();
  exporter->add_option("--format", format, "The default is csv")
      ->transform(CLI::IsMember({"csv", "json", "gimps", "perfect"}, CLI::ignore_case));
  exporter->add_flag("--new", only_new, "Only the GIMPS lines not yet handed over; marks them so");

  command("verify", "Check a PRP proof, or that a run's files are all there and unaltered",
          "cyclotome verify out/run/proof/9941-3.proof",
          [&] {
            bool const is_proof = std::filesystem::is_regular_file(output)
                                      ? !output.ends_with(".h5")
                                      : output.ends_with(".proof");
            return is_proof ? verify_proof(output) : verify_output(output);
          })
      ->add_option("path", output, "A proof file, or a run's output folder")
      ->required();

  PrimenetArguments bridge;
  CLI::App* const deliverer = takes_deck(
      command("primenet", "Give results and proofs to AutoPrimeNet, and remove finished work lines",
              "cyclotome primenet deck.yaml --every 600", [&] { return primenet(deck, bridge); }),
      "deck", "A deck with `exponents: {worktodo: FILE}`");
  deliverer->add_option("--results", bridge.results_file,
                        "The results file; the default is results.txt, or results-N.txt");
  deliverer->add_option("--lock-timeout", bridge.lock_seconds, "Seconds; the default is 300")
      ->check(CLI::Range(0.0, 1e6));
  deliverer->add_option("--every", bridge.every_seconds, "Repeat after so many seconds, for ever")
      ->check(CLI::Range(0.01, 1e6));

  command("selftest", "Check every kernel on every rank's device", "mpirun -n 4 cyclotome selftest",
          selftest);

  BenchArguments timing;
  CLI::App* const timer =
      command("bench", "Time the kernels on this device",
              "cyclotome bench square --exponent 80000023", [&] { return bench(timing); });
  timer->add_option("names", timing.names, "Only benchmarks whose names start so");
  auto const size = [&](char const* name, auto& sizes, char const* summary,
                        CLI::Range const& range) {
    timer->add_option(name, sizes, std::string(summary) + "; may be repeated")
        ->check(range)
        ->allow_extra_args(false);
  };
  size("--exponent", timing.sizes.exponents, "Time this exponent instead", {2U, ~0U});
  size("--log-length", timing.sizes.log_lengths, "Time transforms of 2^this instead", {0, 28});
  size("--bits", timing.sizes.bits, "Time moduli or factors of this width instead", {2, 4096});
  timer->add_flag("--json", timing.json, "Print JSON");

  try {
    app.parse(argc, argv);
  } catch (CLI::ParseError const& error) {
    if (app.get_subcommands().empty() && error.get_exit_code() != 0) {
      deck::Names names;
      for (CLI::App const* const known : app.get_subcommands({}))
        names.push_back(known->get_name());
      throw deck::InputError(fmt::format("there is no command {}. {}The commands are {}",
                                         deck::quoted(argv[1]), deck::suggestion(argv[1], names),
                                         fmt::join(names, ", ")));
    }
    return app.exit(error) == 0 ? kFinished : kBadInput;
  }
  if (app.get_subcommands().empty()) std::cerr << app.help();
  return exit_status;
}

}  // namespace
}  // namespace cyclotome::cli

int main(int argc, char** argv) {
  try {
    return cyclotome::cli::dispatch(argc, argv);
  } catch (std::exception const& error) {
    return cyclotome::cluster::report(error);
  }
}
