// One unit's rows, from their files to the bytes of a part.
#pragma once

#include "cyclotome/kzg/prover.hpp"
#include "workloads/kzg/messages.hpp"
#include "workloads/kzg/settings.hpp"

namespace cyclotome::workloads::kzg_job {

class Batch {
 public:
  Batch(Settings const& settings, u64 first_row, u64 rows);

  /// Reads the next row, or notes why it is invalid.
  void add(InputFile& file, std::string const& path, u64 position);
  void process(kzg::Prover& prover);
  /// Writes the part.
  Part seal();

 private:
  struct Row {
    std::size_t number;  ///< within the batch
    std::string path;
    u64 position;
    Item item;
  };

  void check_and_sort(Item& item) const;
  void reject(Row const& row, std::string const& reason);
  /// Leaves out the rows that have been rejected, or that follow one which stops the run.
  void drop_rejected();
  void put(std::string const& dataset, std::size_t row, std::span<std::uint8_t const> bytes);

  void recover(kzg::Prover& prover);
  void compute(kzg::Prover& prover);
  void verify(kzg::Prover& prover, std::span<Row const> rows);

  Settings const& settings_;
  Part part_;
  std::size_t added_ = 0;
  std::vector<Row> rows_;
  std::map<std::size_t, Rejection> rejections_;
  std::map<std::string, store::Bytes> contents_;
};

}  // namespace cyclotome::workloads::kzg_job
