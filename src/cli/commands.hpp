// The commands. Each returns its exit status, or throws: InputError for 2, anything else for 1.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

namespace cyclotome::cli {

inline constexpr int kFinished = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;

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
int selftest();
int bench(BenchArguments const& arguments);

/// Logs the error, and gives the exit status for it.
int report(std::exception const& error);

}  // namespace cyclotome::cli
