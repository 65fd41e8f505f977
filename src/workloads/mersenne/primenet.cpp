// The bridge to AutoPrimeNet. Each of its three parts can be killed at any instant and run again,
// and a work line goes only after its results and its proof have.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cluster/log.hpp"
#include "deck/input_error.hpp"
#include "deck/text.hpp"
#include "gimps/lock.hpp"
#include "gimps/proof_file.hpp"
#include "workloads/mersenne/agenda.hpp"
#include "workloads/mersenne/handover.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/residue_files.hpp"
#include "workloads/mersenne/work_file.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using Way = Handover::Way;

std::vector<std::string> lines_if_any(std::filesystem::path const& path) {
  return exists(path) ? lines_of_file(path) : std::vector<std::string>{};
}

std::set<std::string> bare_lines(std::vector<std::string> const& lines) {
  std::set<std::string> bare;
  for (std::string const& line : lines) bare.emplace(deck::trimmed(line));
  return bare;
}

/// At one stroke, as AutoPrimeNet does, and for the same readers as before.
void rewrite(std::filesystem::path const& path, std::vector<std::string> const& lines) {
  std::filesystem::path const target = weakly_canonical(path);
  std::filesystem::file_status const before = status(target);
  store::publish_text(target, fmt::to_string(fmt::join(lines, "")));
  if (exists(before)) permissions(target, before.permissions());
}

class Bridge {
 public:
  Bridge(std::filesystem::path const& work_file, std::filesystem::path output,
         PrimenetOptions const& options)
      : folder_(work_file.parent_path()),
        output_(std::move(output)),
        lock_seconds_(options.lock_seconds),
        handover_(output_, Handover::Access::write) {
    // worktodo-3.txt goes with results-3.txt and results_sent-3.txt.
    std::string const stem = work_file.stem();
    std::string const worker = stem.starts_with("worktodo-") ? stem.substr(stem.find('-')) : "";
    results_file_ = folder_ / (options.results_file.empty() ? "results" + worker + ".txt"
                                                            : options.results_file);
    sent_file_ = folder_ / ("results_sent" + worker + ".txt");
  }

  /// A line that is already in the file was appended just before a kill.
  int append_results(Reports const& reports) {
    gimps::Lock const lock(results_file_, lock_seconds_);
    std::vector<std::string> lines = lines_if_any(results_file_);
    std::set<std::string> const present = bare_lines(lines);
    std::set<std::string> const sent = bare_lines(lines_if_any(sent_file_));
    if (!lines.empty() && !lines.back().ends_with('\n')) lines.back() += '\n';
    int count = 0;
    reports.each([&](std::string const& key, ReportRow const& row) {
      if (handover_.has(Way::submitted, key)) return;
      std::string const line = reports.line_of(row);
      if (sent.contains(line)) return handover_.add(Way::submitted, key);
      if (!handover_.has(Way::appended, key) && !present.contains(line)) {
        lines.push_back(line + '\n');
        ++count;
      }
      handover_.add(Way::appended, key);
      ++unsent_;
    });
    if (count > 0) rewrite(results_file_, lines);
    handover_.save();
    return count;
  }

  /// AutoPrimeNet removes a proof once it has it, so a missing one proves nothing. The copy is made
  /// under another name and noted; whichever pass then finds that name gives it the real one.
  int deliver_proofs(std::map<u32, TestRow> const& tests) {
    int count = 0;
    for (auto const& [exponent, test] : tests) {
      if (test.proof_power == 0) continue;
      std::string const name = gimps::proof_name(exponent, test.proof_power);
      std::filesystem::path const staged = folder_ / "proof" / (name + ".staged");
      if (!handover_.has(Way::delivered, name)) {
        if (!stage(proof_folder(output_) / name, staged, test.proof_md5)) {
          undelivered_.insert(exponent);
          continue;
        }
        handover_.add(Way::delivered, name);
        handover_.save();
      }
      if (!exists(staged)) continue;
      rename(staged, folder_ / "proof" / name);
      ++count;
    }
    return count;
  }

  /// AutoPrimeNet may have rewritten any line, so lines are judged by what they ask.
  [[nodiscard]] int remove_finished_lines(deck::Value const& root,
                                          std::filesystem::path const& work_file,
                                          store::Results const& results) const {
    gimps::Lock const lock(work_file, lock_seconds_);
    std::vector<std::string> lines = lines_of_file(work_file);
    Agenda agenda(Settings::read(root), {output_, &results, {}});
    if (lines_of_file(work_file) != lines) return 0;
    int count = 0;
    for (auto const& [exponent, orders] : agenda.settings.line_orders) {
      // A result line that only now comes to be is for the next run to save.
      if (agenda.settle(exponent) || undelivered_.contains(exponent)) continue;
      for (Order const& order : orders) {
        if (!agenda.is_finished(order, exponent)) continue;
        lines.at(order.line - 1).clear();
        ++count;
      }
    }
    if (count > 0) rewrite(work_file, lines);
    return count;
  }

  [[nodiscard]] int unsent() const { return unsent_; }
  [[nodiscard]] bool has_failed() const { return !undelivered_.empty(); }

 private:
  static bool stage(std::filesystem::path const& proof, std::filesystem::path const& staged,
                    std::string const& md5) try {
    store::publish(staged, [&](std::filesystem::path const& copy) {
      copy_file(proof, copy, std::filesystem::copy_options::overwrite_existing);
      if (gimps::md5_of(copy) != md5)
        throw std::runtime_error(proof.string() + " differs from its MD5");
    });
    return true;
  } catch (std::runtime_error const& error) {
    cluster::log_error(error.what());
    return false;
  }

  std::filesystem::path folder_;
  std::filesystem::path output_;
  std::filesystem::path results_file_;
  std::filesystem::path sent_file_;
  double lock_seconds_;
  Handover handover_;
  int unsent_ = 0;
  std::set<u32> undelivered_;
};

}  // namespace

void deliver_to_primenet(deck::Value const& root, std::filesystem::path const& output,
                         PrimenetOptions const& options) {
  std::filesystem::path const work_file =
      root.at("exponents", "{worktodo: worktodo.txt}").at("worktodo", "worktodo.txt").input_path();
  if (!exists(store::results_path(output))) {
    cluster::log_info("nothing to deliver: there is no " + store::results_path(output).string());
    return;
  }
  Bridge bridge(work_file, output, options);
  store::Results const results = store::load(output);
  if (results.job != "mersenne")
    throw deck::InputError(output.string() + " holds the results of another job");
  Findings const findings = Findings::of(results, output);
  int const lines = bridge.append_results(findings.reports);
  int const proofs = bridge.deliver_proofs(findings.tests);
  int const removed = bridge.remove_finished_lines(root, work_file, results);
  cluster::log_info(
      fmt::format("appended {} result line(s), delivered {} proof(s), removed {} work line(s)",
                  lines, proofs, removed));
  if (bridge.unsent() > 0) {
    cluster::log_info(fmt::format(
        "{} line(s) are not sent yet. An AutoPrimeNet that does not know cyclotome never sends "
        "them: submit `cyclotome export {} --format gimps --new` by hand",
        bridge.unsent(), output.string()));
  }
  if (bridge.has_failed())
    throw std::runtime_error("a proof could not be delivered, so its work line stays");
}

}  // namespace cyclotome::workloads::mersenne_job
