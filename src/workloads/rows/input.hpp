// The sources of a job's rows, in order, and how many each holds.
#pragma once

#include "store/results.hpp"
#include "workloads/rows/batch.hpp"

namespace cyclotome::workloads::rows {

struct Measures {
  u64 rows = 0;
  u64 width = 0;  ///< anything else that the job needs, and only a scan can tell
};

struct Source {
  std::string path;
  /// With the same path and stamp, a position holds the same row.
  std::string stamp;
  u64 first_row = 0;
  Measures measures;
};

class Input {
 public:
  /// Measures each file, unless the earlier run did and its size and date are the same. `reading`
  /// names any options that bear on what is read from it.
  static Input of_files(std::vector<std::string> const& paths, std::string const& reading,
                        store::Results const* earlier,
                        std::function<Measures(std::string const&)> const& measure);
  /// Rows that are drawn at random or given in the deck. `stamp` must settle each of them.
  static Input made_up(std::string const& name, std::string const& stamp, Measures measures);
  static Input from_table(store::Table const& table);

  [[nodiscard]] store::Table table() const;
  /// Empty ones too.
  [[nodiscard]] std::vector<Source> const& sources() const { return sources_; }
  [[nodiscard]] u64 rows() const;
  [[nodiscard]] Source const& source_of(u64 row) const;
  [[nodiscard]] std::vector<Span> spans(u64 first_row, u64 count) const;

 private:
  void add(std::string const& path, std::string const& stamp, Measures measures);

  std::vector<Source> sources_;
};

}  // namespace cyclotome::workloads::rows
