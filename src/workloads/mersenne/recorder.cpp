#include "workloads/mersenne/recorder.hpp"

#include <fmt/format.h>

#include "cluster/log.hpp"

namespace cyclotome::workloads::mersenne_job {

using cluster::Message;

// In longer runs only primes are logged.
Recorder::Recorder(Agenda& agenda)
    : findings_(agenda.findings), logs_everything_(agenda.settings.exponents.size() <= 100) {}

void Recorder::log(std::string const& line) const {
  if (logs_everything_) cluster::log_info(line);
}

void Recorder::log_factors(u32 exponent, Factors const& factors) const {
  for (mpz_class const& factor : factors)
    log(fmt::format("M{} has the factor {}", exponent, factor.get_str()));
}

void Recorder::record(std::string const& kind, Task const& task, Message const& answer) {
  findings_.pending.erase(task.exponent);
  if (kind == name_of(Step::Kind::test)) {
    record_test(task, answer);
  } else if (kind == name_of(Step::Kind::proof)) {
    record_proof(task, answer);
  } else if (kind == name_of(Step::Kind::cert)) {
    CertRow const& row = findings_.certs.emplace(task.exponent, answer.at("row"))->second;
    report(task, answer.at("form"));
    log(fmt::format("M{}'s Cert has the hash {}", task.exponent, row.sha3));
  } else if (!answer.at("row").is_null()) {
    // Else the gcd's residue was lost, and its P-1 comes round again.
    record_pm1(task, answer);
  }
}

void Recorder::leave_pending(Task task, Message const& answer) {
  task.earlier = answer;
  findings_.pending[task.exponent] = {task.exponent, Message(task).dump()};
}

void Recorder::report(Task const& task, gimps::Form form, Factors const& factors) {
  gimps::add_known_factors(form, factors_in(task.known_factors));
  findings_.reports.add(task.exponent, std::move(form), factors, task.id);
}

void Recorder::record_pm1(Task const& task, Message const& answer) {
  if (!answer.contains("factors")) return leave_pending(task, answer);
  Pm1Row const& row = findings_.pm1.emplace(task.exponent, answer.at("row"))->second;
  Factors const factors = factors_in(answer.at("factors"));
  for (mpz_class const& factor : factors)
    findings_.factors.try_emplace({task.exponent, factor}, Findings::Source::pm1);
  report(task, answer.at("form"), factors);
  log(fmt::format("M{}: P-1 to B1 = {} and B2 = {} found {} factor(s)", task.exponent, row.b1,
                  row.b2, factors.size()));
  log_factors(task.exponent, factors);
}

void Recorder::record_test(Task const& task, Message const& answer) {
  TestRow const& row = findings_.tests[task.exponent] = answer.at("row");
  std::string const number =
      fmt::format("M{}{}", task.exponent, task.known_factors.empty() ? "" : "'s cofactor");
  if (row.status.ends_with("prime")) {
    cluster::log_info(number + (row.status == "prime" ? " is prime" : " is a probable prime"));
  } else {
    log(fmt::format("{} is {}: res64 {:016X} after {} iterations", number, row.status, row.res64,
                    row.iterations));
  }
  if (task.proof_power > 0) {
    leave_pending(task, answer);
  } else if (answer.contains("form")) {
    report(task, answer.at("form"));
  }
}

void Recorder::record_proof(Task const& task, Message const& answer) {
  TestRow& row = findings_.tests.at(task.exponent);
  answer.at("power").get_to(row.proof_power);
  answer.at("md5").get_to(row.proof_md5);
  gimps::Form form = task.earlier.at("form");
  if (row.proof_power > 0) {
    gimps::add_proof(form, row.proof_power, row.proof_md5);
    log(fmt::format("M{} has a verified proof of power {}", task.exponent, row.proof_power));
  } else {
    cluster::log_warning(fmt::format("M{} has its result, but no proof", task.exponent));
  }
  report(task, std::move(form));
}

}  // namespace cyclotome::workloads::mersenne_job
