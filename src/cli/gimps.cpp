// The commands that serve only `job: mersenne`.
#include <iostream>
#include <thread>

#include "cli/request.hpp"
#include "cyclotome/device/description.hpp"
#include "deck/input_error.hpp"
#include "workloads/mersenne/job.hpp"

namespace cyclotome::cli {

int verify_proof(std::string const& path) {
  if (!std::filesystem::is_regular_file(path)) throw deck::InputError("there is no file " + path);
  device::Runtime const runtime;
  workloads::mersenne_job::verify_proof_file(path, std::cout);
  return kFinished;
}

int primenet(DeckArguments const& deck, PrimenetArguments const& arguments) {
  for (;; std::this_thread::sleep_for(std::chrono::duration<double>(arguments.every_seconds))) {
    try {
      Request const request(deck);
      workloads::mersenne_job::deliver_to_primenet(
          request.deck.root, request.output, {arguments.results_file, arguments.lock_seconds});
      if (arguments.every_seconds == 0) return kFinished;
    } catch (std::exception const& error) {
      // A lock or a full disk may have gone by the next pass.
      int const exit_status = cluster::report(error);
      if (arguments.every_seconds == 0 || exit_status == kBadInput) return exit_status;
    }
  }
}

}  // namespace cyclotome::cli
