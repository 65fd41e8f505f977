#include <fmt/format.h>

#include <chrono>

#include "cluster/log.hpp"
#include "cyclotome/device/description.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/messages.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using cluster::Message;

Message factor(mersenne::TrialFactorer& factorer,
               std::vector<mersenne::FactorWindow> const& windows) {
  std::vector<std::vector<u128>> const divisors = factorer.divisors(windows);
  std::vector<std::vector<Find>> finds(windows.size());
  for (std::size_t i = 0; i < windows.size(); ++i) {
    for (u128 const divisor : divisors[i]) {
      Find& find = finds[i].emplace_back(Find{mersenne::bit_length(divisor), {}});
      for (mpz_class const& prime :
           mersenne::prime_factors(windows[i].exponent, mersenne::to_mpz(divisor))) {
        find.primes.push_back(prime.get_str());
      }
    }
  }
  return finds;
}

Message test(std::vector<mersenne::TestRequest> const& requests, cluster::Overseer& overseer) {
  double total = 0;
  for (mersenne::TestRequest const& request : requests)
    total += static_cast<double>(request.iterations());
  std::vector<TestRow> rows;
  u64 done = 0;
  for (mersenne::TestRequest const& request : requests) {
    mersenne::Context context;
    context.on_pause = [&](double fraction, mersenne::Context::Capture const& /*capture*/) {
      overseer.report((static_cast<double>(done) + fraction * request.iterations()) / total);
    };
    context.on_warning = [&](std::string const& reason) {
      cluster::log_warning(fmt::format("M{}: {}", request.exponent, reason));
    };
    auto const start = std::chrono::steady_clock::now();
    mersenne::TestResult const result = test_primality(request, context);
    std::chrono::duration<double> const time = std::chrono::steady_clock::now() - start;
    rows.push_back({std::string(name_of(result.verdict)), std::string(name_of(request.method)),
                    result.iterations, result.res64, std::string(name_of(result.transform)),
                    static_cast<u64>(result.length), static_cast<u64>(result.errors.total()),
                    time.count()});
    done += result.iterations;
  }
  return rows;
}

class Worker final : public cluster::Worker {
 public:
  Message run(Message const& task, cluster::Overseer& overseer) override {
    return task.contains("factor") ? factor(factorer_, task.at("factor"))
                                   : test(task.at("test"), overseer);
  }

 private:
  mersenne::TrialFactorer factorer_{device::describe().fast_fp64};
};

}  // namespace

std::unique_ptr<cluster::Worker> make_worker(Message const& /*settings*/) {
  return std::make_unique<Worker>();
}

}  // namespace cyclotome::workloads::mersenne_job
