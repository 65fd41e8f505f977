// The commands. Each returns its exit status, or throws: InputError for 2, anything else for 1.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cluster/log.hpp"
#include "workloads/workload.hpp"

namespace cyclotome::cli {

using cluster::kBadInput;
using cluster::kFailed;
using cluster::kFinished;

struct DeckArguments {
  std::string path;
  std::vector<std::string> overrides;
};

struct BenchArguments {
  std::vector<std::string> names;
  workloads::BenchmarkOptions sizes;
  bool json = false;
};

struct PrimenetArguments {
  std::string results_file;
  double lock_seconds = 300;
  double every_seconds = 0;  ///< 0 for one pass
};

int run(DeckArguments const& arguments);
int check(DeckArguments const& arguments);
int export_results(std::string const& output, std::string const& format, bool only_new);
/// The path is an output folder, or a deck that names one.
int status(DeckArguments const& arguments, bool json);
int verify_output(std::string const& name);
/// The program's, its back end's and its libraries'.
std::string version();
int verify_proof(std::string const& path);
int primenet(DeckArguments const& deck, PrimenetArguments const& arguments);
int selftest();
int bench(BenchArguments const& arguments);

}  // namespace cyclotome::cli
