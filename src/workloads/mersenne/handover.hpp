// What has left an output folder: the file handed_over.txt, which a run never touches.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "store/files.hpp"

namespace cyclotome::workloads::mersenne_job {

class Handover {
 public:
  enum class Way {
    submitted,  ///< a line that `export --new` printed, or that AutoPrimeNet sent
    appended,   ///< a line in AutoPrimeNet's results file, which it may yet skip
    delivered,  ///< a proof
  };
  enum class Access { read, write };

  /// One writer at a time: a second waits for the first to end.
  Handover(std::filesystem::path const& output, Access access);

  [[nodiscard]] bool has(Way way, std::string const& key) const;
  void add(Way way, std::string const& key);
  /// If anything was added.
  void save();

 private:
  std::filesystem::path path_;
  std::optional<store::Descriptor> lock_;
  std::set<std::string> entries_;
  bool has_changed_ = false;
};

}  // namespace cyclotome::workloads::mersenne_job
