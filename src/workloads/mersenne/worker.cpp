// Runs each kind of step.
#include <fmt/format.h>

#include <atomic>
#include <deque>
#include <mutex>

#include "cluster/log.hpp"
#include "cyclotome/device/capacity.hpp"
#include "cyclotome/device/description.hpp"
#include "cyclotome/mersenne/convoy.hpp"
#include "deck/input_error.hpp"
#include "gimps/proof_file.hpp"
#include "gimps/result_line.hpp"
#include "store/files.hpp"
#include "workloads/mersenne/costs.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/known_factors.hpp"
#include "workloads/mersenne/messages.hpp"
#include "workloads/mersenne/residue_files.hpp"
#include "workloads/mersenne/supervision.hpp"
#include "workloads/mersenne/work_file.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using cluster::Message;

/// From here on P-1's last gcd is worth a file and a step of its own.
constexpr u32 kLeastSlowGcd = 1'000'000;

std::string gcd_file_of(Task const& task) {
  return fmt::format("{}-{}-{}", task.bounds.b1, task.b2_start, task.bounds.b2);
}

class Worker final : public cluster::Worker {
 public:
  explicit Worker(Message const& settings)
      : output_(settings.at("output").get<std::string>()), pm1_bytes_(settings.at("pm1_bytes")) {
    if (settings.at("at_once") > 0) at_once_ = settings.at("at_once");
    if (pm1_bytes_ < 0) pm1_bytes_ = device::describe().table_bytes;
    // A deck may have been written for a larger device.
    pm1_bytes_ = std::min(pm1_bytes_, 0.8 * device::capacity_bytes());
  }

  Message run(Message const& task, cluster::Overseer& overseer) override try {
    if (task.contains("factor")) return {{"factor", factor(task.at("factor"))}};
    Message result = Message::object();
    std::optional<Gcd> gcd;
    if (task.contains("gcd")) gcd = start_gcd(task.at("gcd").at(0));
    for (auto const& [kind, step] : {std::pair{"pm1", &Worker::pm1},
                                     {"test", &Worker::test},
                                     {"proof", &Worker::prove},
                                     {"cert", &Worker::certify}}) {
      if (task.contains(kind)) result[kind] = run_pieces(step, task.at(kind), overseer);
    }
    if (gcd) result["gcd"].push_back(finish_gcd(*gcd, overseer));
    return result;
  } catch (Stopped const&) {
    return {};
  }

  /// A gcd's residue stays until its answer is surely on disk: two whole saves later.
  Message seal() override {
    std::scoped_lock const lock(mutex_);
    for (Task const& task : spent_gcds_.front())
      ResidueFiles(output_, task.exponent, 0).remove(gcd_file_of(task));
    spent_gcds_.pop_front();
    spent_gcds_.emplace_back();
    return {};
  }

 private:
  struct Gcd {
    Task task;
    std::shared_future<Factors> factors;  ///< not valid if the residue was lost
  };

  using Step = Message (Worker::*)(Task const&, Supervision&);

  [[nodiscard]] int company(Task const& task) const {
    return company_of(task.exponent, is_gpu_, at_once_);
  }

  /// Once one has stopped or failed, the others save and stop.
  Message run_pieces(Step step, std::vector<Task> const& tasks, cluster::Overseer& overseer) {
    std::vector<Message> answers(tasks.size());
    std::atomic<bool> is_ending = false;
    auto const must_stop = [&] { return overseer.must_stop() || is_ending; };
    auto const run_piece = [&](std::size_t i, mersenne::SquarerMaker const& new_squarer) {
      try {
        Supervision supervision(overseer.piece(i), tasks[i].exponent, must_stop, new_squarer);
        answers[i] = (this->*step)(tasks[i], supervision);
        overseer.piece(i).report(1);
      } catch (Stopped const&) {
        is_ending = true;
      } catch (...) {
        is_ending = true;
        throw;
      }
    };
    if (tasks.size() > 1 && company(tasks.front()) > 1) {
      mersenne::run_in_convoy(tasks.size(), run_piece);
    } else {
      for (std::size_t i = 0; i < tasks.size() && !is_ending; ++i)
        run_piece(i, mersenne::make_squarer);
    }
    if (is_ending) throw Stopped{};
    return answers;
  }

  Message factor(std::vector<mersenne::FactorWindow> const& windows) {
    factorer_is_sound_ = factorer_is_sound_ || finds_known_factors(factorer_);
    if (!factorer_is_sound_) {
      throw std::runtime_error(
          "trial factoring missed a known factor, so this device or this build is at fault");
    }
    std::vector<std::vector<u128>> const divisors = factorer_.divisors(windows);
    std::vector<std::vector<Find>> finds(windows.size());
    for (std::size_t i = 0; i < windows.size(); ++i) {
      for (u128 const divisor : divisors[i]) {
        Factors const primes =
            mersenne::prime_factors(windows[i].exponent, mersenne::to_mpz(divisor));
        finds[i].push_back({mersenne::bit_length(divisor), text_of(primes)});
      }
    }
    return finds;
  }

  [[nodiscard]] mersenne::Pm1Request pm1_request(Task const& task) const {
    return {task.exponent,
            task.transform,
            task.bounds,
            pm1_bytes_ / company(task),
            mersenne::product_of(factors_in(task.known_factors)),
            task.b2_start};
  }

  Message pm1(Task const& task, Supervision& supervision) {
    mersenne::Pm1Request const request = pm1_request(task);
    mersenne::Pm1Residue const residue = pm1_stages(request, supervision.context());
    bool const is_cut_short =
        residue.stage == 1 && task.bounds.b2 > std::max(task.bounds.b1, task.b2_start);
    mersenne::Bounds const reached{task.bounds.b1, is_cut_short ? task.bounds.b1 : task.bounds.b2};
    Message answer{{"row", Pm1Row{task.exponent, reached.b1, reached.b2, task.b2_start,
                                  residue.errors.total(), supervision.seconds()}},
                   {"form", gimps::pm1_form(reached, residue)}};
    if (task.exponent < kLeastSlowGcd || is_cut_short) {
      answer["factors"] = text_of(start_pm1_gcd(request, residue.value).get());
    } else {
      ResidueFiles(output_, task.exponent, 0).write(gcd_file_of(task), residue.value.get());
    }
    return answer;
  }

  [[nodiscard]] Gcd start_gcd(Task const& task) const {
    std::optional<mpz_class> residue =
        ResidueFiles(output_, task.exponent, 0).read(gcd_file_of(task));
    if (!residue) return {task, {}};
    return {task, start_pm1_gcd(pm1_request(task), mersenne::as_residue(std::move(*residue)))};
  }

  /// Null if it had to stop.
  Message finish_gcd(Gcd const& gcd, cluster::Overseer& overseer) {
    if (!gcd.factors.valid()) return {{"row", nullptr}};
    while (gcd.factors.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      if (overseer.must_stop()) return {};
    }
    Message answer = gcd.task.earlier;
    answer["factors"] = text_of(gcd.factors.get());
    std::scoped_lock const lock(mutex_);
    spent_gcds_.back().push_back(gcd.task);
    return answer;
  }

  Message test(Task const& task, Supervision& supervision) {
    ResidueFiles const files(output_, task.exponent, task.proof_power);
    std::future<void> writing;
    supervision.before_saving = [&] {
      if (writing.valid()) writing.get();
    };
    auto const keep = [&](u64 iteration, mersenne::Residue const& residue) {
      supervision.before_saving();
      writing = std::async(std::launch::async, [&files, iteration, residue] {
        try {
          files.write(std::to_string(iteration), residue.get());
        } catch (std::runtime_error const& error) {
          cluster::log_warning(std::string(error.what()) + "; the proof will have a lower power");
        }
      });
    };
    mersenne::TestResult const result = mersenne::test_primality(
        {task.exponent, task.method, task.transform, task.iterations,
         mersenne::product_of(factors_in(task.known_factors)), task.proof_power, task.shift},
        supervision.context(), keep);
    supervision.before_saving();
    Message answer{{"row", TestRow{task.exponent, std::string(name_of(result.verdict)),
                                   std::string(name_of(task.method)), result.iterations,
                                   result.res64, std::string(name_of(result.transform)),
                                   result.length, result.errors.total(), supervision.seconds(),
                                   result.shift, task.known_factors}}};
    if (result.verdict != mersenne::Verdict::undecided)
      answer["form"] = gimps::test_form(task.method, result);
    return answer;
  }

  [[nodiscard]] std::filesystem::path proof_path(u32 exponent, int power) const {
    return proof_folder(output_) / gimps::proof_name(exponent, power);
  }

  /// Of a proof that a killed start had published, and whose residues it may have removed; or 0.
  [[nodiscard]] int published_power(Task const& task, mersenne::Context const& context) const {
    for (int power = mersenne::kMaxProofPower; power > 0; --power) {
      std::filesystem::path const path = proof_path(task.exponent, power);
      if (!exists(path)) continue;
      try {
        gimps::ProofFile const file = gimps::read_proof(path);
        if (file.proof.exponent == task.exponent && file.proof.power() == power &&
            text_of(file.known_factors) == task.known_factors &&
            verify(file.proof, task.transform, context))
          return power;
      } catch (std::runtime_error const& error) {
        cluster::log_warning(fmt::format("{} is not used: {}", path.string(), error.what()));
      }
    }
    return 0;
  }

  Message prove(Task const& task, Supervision& supervision) {
    ResidueFiles const files(output_, task.exponent, task.proof_power);
    int power = published_power(task, supervision.context());
    if (power == 0) {
      auto const source = [&](u64 iteration) { return files.read(std::to_string(iteration)); };
      mersenne::Proof const proof = mersenne::prove(task.exponent, task.proof_power, task.transform,
                                                    source, supervision.context());
      power = proof.power();
      if (power > 0) {
        store::publish(proof_path(task.exponent, power), [&](std::filesystem::path const& path) {
          gimps::write_proof({proof, factors_in(task.known_factors)}, path);
        });
      }
    }
    files.remove();
    return {{"power", power},
            {"md5", power > 0 ? gimps::md5_of(proof_path(task.exponent, power)) : ""}};
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is called as the others are
  Message certify(Task const& task, Supervision& supervision) {
    auto const [start, digest] = read_cert_file(task.start_file, task.exponent);
    if (digest != task.start_sha256)
      throw deck::InputError(task.start_file + " has changed since the run began; start it again");
    mersenne::Certificate const certificate = mersenne::certify(
        task.exponent, start, task.iterations, task.transform, supervision.context());
    return {{"row", CertRow{task.exponent, task.iterations, digest, certificate.hash,
                            certificate.errors.total(), supervision.seconds()}},
            {"form", gimps::cert_form(task.iterations, certificate)}};
  }

  std::filesystem::path output_;
  double pm1_bytes_;
  std::optional<int> at_once_;
  bool is_gpu_ = device::describe().is_gpu;
  std::mutex mutex_;
  std::deque<std::vector<Task>> spent_gcds_{3};
  mersenne::TrialFactorer factorer_{device::describe().fast_fp64};
  bool factorer_is_sound_ = false;
};

}  // namespace

std::unique_ptr<cluster::Worker> make_worker(Message const& settings) {
  return std::make_unique<Worker>(settings);
}

}  // namespace cyclotome::workloads::mersenne_job
