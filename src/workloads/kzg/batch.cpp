#include "workloads/kzg/batch.hpp"

#include <algorithm>
#include <numeric>

#include "workloads/kzg/hex.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

template <class... Values>
void require(bool holds, fmt::format_string<Values...> otherwise, Values&&... values) {
  if (!holds) throw std::invalid_argument(fmt::format(otherwise, std::forward<Values>(values)...));
}

u32 fingerprint_of(Item const& item) {
  u32 sum = rows::fingerprint(std::as_bytes(std::span(item.scalars)));
  sum = rows::fingerprint(std::as_bytes(std::span(item.indices)), sum);
  sum = rows::fingerprint(std::as_bytes(std::span(item.proofs)), sum);
  return item.commitment ? rows::fingerprint(std::as_bytes(std::span(*item.commitment)), sum) : sum;
}

/// Columns arrive in any order, and recovery needs them ascending.
void sort_cells(Item& item) {
  std::vector<std::size_t> order(item.indices.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return item.indices[i]; });
  Item sorted{{}, item.commitment};
  for (std::size_t const i : order) {
    require(sorted.indices.empty() || sorted.indices.back() != item.indices[i],
            "cell {} is given twice", item.indices[i]);
    sorted.indices.push_back(item.indices[i]);
    std::copy_n(&item.scalars[i * kzg::kCellScalars], kzg::kCellScalars,
                std::back_inserter(sorted.scalars));
  }
  item = std::move(sorted);
}

}  // namespace

Batch::Batch(Settings const& settings, ProverSource prover, u64 count,
             std::pmr::memory_resource& input_memory)
    : settings_(settings), prover_(std::move(prover)), input_(&input_memory) {
  for (store::BulkDataset const& dataset : settings.datasets())
    contents[dataset.name].assign(count * dataset.row_bytes(), dataset.fill);
  if (!settings.recipe.compute.contains("valid"))
    input_.reserve(count * settings.recipe.shape.coefficients);
}

void Batch::add(InputFile& file, std::string const& path, u64 position) {
  Row row{fingerprints.size(), {}};
  std::string name = path;
  name.resize(settings_.name_width);
  put("source/file", row.number, bytes_of(name));
  Origin const origin = file.origin(position);
  for (auto const& [dataset, value] : {std::pair{"source/position", position},
                                       {"source/slot", origin.slot},
                                       {"source/index", origin.index}}) {
    std::array const number{value};
    put(dataset, row.number, bytes_of(number));
  }
  try {
    row.item = file.read(position);
    check_and_sort(row.item);
    fingerprints.push_back(fingerprint_of(row.item));
    if (settings_.recipe.input.kind != InputKind::cells) gather(row);
    rows_.push_back(std::move(row));
  } catch (std::invalid_argument const& error) {
    std::string const& reason = rejections[row.number] = error.what();
    fingerprints.push_back(rows::fingerprint(std::as_bytes(std::span(reason))));
  }
}

void Batch::gather(Row& row) { input_.append_range(std::exchange(row.item.scalars, {})); }

void Batch::check_and_sort(Item& item) const {
  std::optional<std::size_t> const bad = kzg::first_bad_scalar(item.scalars);
  if (settings_.recipe.input.kind != InputKind::cells) {
    require(!bad, "element {} is not below the modulus r", bad.value_or(0));
    require(std::ssize(item.scalars) == settings_.recipe.shape.coefficients,
            "it has {} coefficients, and the first has {}", item.scalars.size(),
            settings_.recipe.shape.coefficients);
    return;
  }
  if (bad)
    require(false, "element {} of cell {} is not below the modulus r", *bad % kzg::kCellScalars,
            item.indices[*bad / kzg::kCellScalars]);
  for (u64 const index : item.indices)
    require(index < kzg::kCells, "cell index {} is above 127", index);
  if (settings_.recipe.compute.contains("valid")) {
    require(item.commitment && item.proofs.size() == item.indices.size(),
            "`valid` needs its commitment, and a proof for each cell");
  } else {
    sort_cells(item);
    require(item.indices.size() >= kzg::kCells / 2, "it has {} cells, and recovery needs 64",
            item.indices.size());
  }
}

bool Batch::is_dropped(Row const& row) const {
  return settings_.skips_invalid ? rejections.contains(row.number)
                                 : !rejections.empty() && rejections.begin()->first <= row.number;
}

void Batch::drop_rejected() {
  std::erase_if(rows_, [&](Row const& row) { return is_dropped(row); });
}

void Batch::put(std::string const& dataset, std::size_t row, std::span<std::uint8_t const> bytes) {
  if (auto const content = contents.find(dataset); content != contents.end())
    std::ranges::copy(bytes, &content->second.at(row * bytes.size()));
}

void Batch::compute(double expected_rows) {
  kzg::Prover& prover = prover_(expected_rows);
  drop_rejected();
  if (settings_.recipe.compute.contains("valid")) {
    verify(prover);
  } else {
    if (settings_.recipe.input.kind == InputKind::cells) recover(prover);
    prove(prover);
  }
}

void Batch::recover(kzg::Prover& prover) {
  std::map<std::vector<u64>, std::vector<Row*>> by_indices;
  for (Row& row : rows_) by_indices[row.item.indices].push_back(&row);
  for (auto const& [indices, alike] : by_indices) {
    std::vector<kzg::Scalar> cells;
    for (Row const* const row : alike) cells.append_range(row->item.scalars);
    kzg::Recovered const recovered = prover.recover(indices, cells);
    for (std::size_t i = 0; i < alike.size(); ++i) {
      if (!recovered.consistent[i])
        rejections[alike[i]->number] = "its cells are inconsistent: they do not come from one blob";
      auto const blob = recovered.blobs.begin() + i * kzg::kBlobScalars;
      alike[i]->item.scalars.assign(blob, blob + kzg::kBlobScalars);
    }
  }
  drop_rejected();
  for (Row& row : rows_) gather(row);
}

void Batch::prove(kzg::Prover& prover) {
  auto const wants = [&](char const* name) { return settings_.recipe.compute.contains(name); };
  kzg::Wanted wanted{wants("commitments") || wants("versioned_hashes"), wants("blob_proofs"),
                     wants("cells"), wants("cell_proofs"), settings_.recipe.points};
  for (Row const& row : rows_) wanted.commitments |= row.item.commitment.has_value();
  // Any rows that were dropped after they were gathered are the last.
  input_.resize(rows_.size() * settings_.recipe.shape.coefficients);
  kzg::Computed const computed = prover.compute(input_, wanted);
  // The reader can have this memory for its next batch while this one is written.
  input_.clear();
  input_.shrink_to_fit();
  counts["failed_checks"] = computed.failed_checks;

  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Row const& row = rows_[i];
    if (row.item.commitment && *row.item.commitment != computed.commitments[i]) {
      rejections[row.number] =
          fmt::format("its commitment is 0x{}, but the file says 0x{}",
                      to_hex(computed.commitments[i]), to_hex(*row.item.commitment));
      continue;
    }
    auto const put_row = [&](char const* dataset, auto const& all) {
      std::size_t const size = bytes_of(all).size() / rows_.size();
      put(dataset, row.number, bytes_of(all).subspan(i * size, size));
    };
    put_row("commitments", computed.commitments);
    put_row("blob_proofs", computed.blob_proofs);
    put_row("cells", computed.cells);
    put_row("cell_proofs", computed.cell_proofs);
    put_row("point_proofs", computed.point_proofs);
    put_row("point_values", computed.point_values);
    if (wants("versioned_hashes"))
      put("versioned_hashes", row.number, kzg::versioned_hash(computed.commitments[i]));
  }
}

// All the rows share one pairing check. If that fails, each has its own.
void Batch::verify(kzg::Prover& prover) {
  auto const holds = [&](std::span<Row const> some) {
    kzg::CellClaims claims;
    for (Row const& row : some) {
      claims.commitments.insert(claims.commitments.end(), row.item.indices.size(),
                                *row.item.commitment);
      claims.indices.append_range(row.item.indices);
      claims.cells.append_range(row.item.scalars);
      claims.proofs.append_range(row.item.proofs);
    }
    return prover.verify(claims);
  };
  bool all_hold = false;
  try {
    all_hold = holds(rows_);
  } catch (std::invalid_argument const&) {
    all_hold = false;  // The row with the malformed point is found below.
  }
  for (Row const& row : rows_) {
    try {
      bool const is_valid = all_hold || holds({&row, 1});
      contents["valid"][row.number] = is_valid ? 1 : 0;
      if (!is_valid && !is_dropped(row)) ++counts["invalid_proofs"];
    } catch (std::invalid_argument const& error) {
      rejections[row.number] = error.what();
    }
  }
}

}  // namespace cyclotome::workloads::kzg_job
