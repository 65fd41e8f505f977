// Puts the answers of every step but trial factoring into the findings, and logs them.
#pragma once

#include "workloads/mersenne/agenda.hpp"

namespace cyclotome::workloads::mersenne_job {

class Recorder {
 public:
  explicit Recorder(Agenda& agenda);

  void record(std::string const& kind, Task const& task, cluster::Message const& answer);
  void log_factors(u32 exponent, Factors const& factors) const;

 private:
  void record_pm1(Task const& task, cluster::Message const& answer);
  void record_test(Task const& task, cluster::Message const& answer);
  void record_proof(Task const& task, cluster::Message const& answer);
  void leave_pending(Task task, cluster::Message const& answer);
  void report(Task const& task, gimps::Form form, Factors const& factors = {});
  void log(std::string const& line) const;

  Findings& findings_;
  bool logs_everything_;
};

}  // namespace cyclotome::workloads::mersenne_job
