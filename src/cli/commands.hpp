// The commands. Each returns its exit status, or throws: InputError for 2, anything else for 1.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cluster/log.hpp"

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
  std::vector<std::uint32_t> exponents;
  bool json = false;
};

int run(DeckArguments const& arguments);
int check(DeckArguments const& arguments);
int export_results(std::string const& output, std::string const& format);
/// The path is an output folder, or a deck that names one.
int status(DeckArguments const& arguments, bool json);
int verify_output(std::string const& name);
/// The program's, its back end's and its libraries'.
std::string version();
int selftest();
int bench(BenchArguments const& arguments);

}  // namespace cyclotome::cli
