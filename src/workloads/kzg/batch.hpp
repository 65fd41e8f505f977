// A batch of rows, from their files to the bytes of their results.
#pragma once

#include <memory_resource>

#include "cyclotome/kzg/prover.hpp"
#include "workloads/kzg/settings.hpp"

namespace cyclotome::workloads::kzg_job {

rows::Reader make_reader(nlohmann::json const& settings);

/// Gives the rank's prover, made for so many rows when it is first asked for.
using ProverSource = std::function<kzg::Prover&(double expected_rows)>;

class Batch final : public rows::Batch {
 public:
  Batch(Settings const& settings, ProverSource prover, u64 count,
        std::pmr::memory_resource& input_memory);

  /// Reads the next row, or notes why it is invalid.
  void add(InputFile& file, std::string const& path, u64 position);
  void compute(double expected_rows) override;

 private:
  struct Row {
    u64 number;  ///< within the batch
    Item item;
  };

  void check_and_sort(Item& item) const;
  void gather(Row& row);
  /// Whether it has been rejected, or follows a row that stops the run.
  [[nodiscard]] bool is_dropped(Row const& row) const;
  void drop_rejected();
  void put(std::string const& dataset, std::size_t row, std::span<std::uint8_t const> bytes);

  void recover(kzg::Prover& prover);
  void prove(kzg::Prover& prover);
  void verify(kzg::Prover& prover);

  Settings const& settings_;
  ProverSource prover_;
  std::vector<Row> rows_;
  /// The rows end to end. The reader's thread gathers them where it can, so no device waits on
  /// that.
  std::pmr::vector<kzg::Scalar> input_;
};

}  // namespace cyclotome::workloads::kzg_job
