#include "store/bulk.hpp"

#include "store/folder.hpp"
#include "store/results.hpp"
#include "test.hpp"

namespace cyclotome::store {

using test::Folder;

TEST_CASE_METHOD(Folder, "Parts show as one dataset, past 4 GiB too, and gaps never as zeros",
                 "[store]") {
  constexpr std::uint64_t kFar = 20000;
  Results results;
  results.bulk = {
      kFar + 2,
      {{"cells", BulkDataset::Type::byte, {128, 2048}}, {"done", BulkDataset::Type::byte, {}, 0}},
      {}};
  Bytes const row(128 * 2048, 7);
  for (std::uint64_t const first : {std::uint64_t{0}, kFar}) {
    std::string const name = "parts/" + std::to_string(first);
    PartWriter part(path / name, results.bulk.datasets);
    part.append(1, {{"cells", Bytes(row.size(), 9)}, {"done", {0}}});
    part.append(1, {{"cells", row}, {"done", {1}}});
    std::string const digest = part.seal();
    CHECK(digest == part_digest(path / name));
    results.bulk.extents.push_back({first, 1, name, 1});
  }
  save(results, path);
  std::filesystem::remove(path / "parts/0");
  RowReader const cells(results_path(path), "cells");
  CHECK((cells.read(kFar) == row));
  CHECK((cells.read(kFar + 1) == Bytes(row.size(), 0xff)));
  CHECK((cells.read(0) == Bytes(row.size(), 0xff)));
  RowReader const done(results_path(path), "done");
  CHECK(done.read(0) == Bytes{0});
  CHECK(done.read(kFar - 1, 3) == Bytes{0, 1, 0});
}

}  // namespace cyclotome::store
