#include "store/checkpoint.hpp"

#include <fstream>

#include "store/files.hpp"
#include "store/folder.hpp"
#include "store/hdf5.hpp"
#include "test.hpp"

namespace cyclotome::store {
namespace {

using test::Folder;

Checkpoint state(int iteration) {
  return {{"iteration", iteration}, {"zero", 0}, {"residue", (mpz_class(1) << 99991) - iteration}};
}

}  // namespace

TEST_CASE_METHOD(Folder, "A damaged checkpoint is named, and the one before it used", "[store]") {
  CheckpointFiles const files(path, "unit");
  std::string damage;
  auto const listen = [&](std::string const& message) { damage += message; };
  CHECK(!files.load(listen));
  for (int const iteration : {1, 2, 3}) files.save(state(iteration));
  CHECK((files.load(listen) == state(3)));
  CHECK(damage.empty());

  std::filesystem::path const latest = latest_checkpoints(path).at(0);
  auto const size = std::filesystem::file_size(latest);
  SECTION("cut") { std::filesystem::resize_file(latest, size - 1); }
  SECTION("empty") { std::filesystem::resize_file(latest, 0); }
  SECTION("altered") {
    std::fstream(latest).seekp(static_cast<std::streamoff>(size) - 5000).put(0);
  }
  CHECK((files.load(listen) == state(2)));
  CHECK(damage.starts_with(latest.string() + " is damaged"));

  // The good one outlives the next save.
  files.save(state(4));
  std::filesystem::resize_file(latest, 0);
  CHECK((files.load(listen) == state(2)));
  files.remove();
  CHECK(!files.load(listen));
}

TEST_CASE_METHOD(Folder, "A later format is refused, and not taken for damage", "[store]") {
  std::filesystem::path const latest = checkpoint_folder(path) / "unit.h5";
  publish(latest, [](std::filesystem::path const& temporary) {
    hdf5::write_attribute(hdf5::create(temporary), "format_version", kCheckpointVersion + 1);
  });
  CHECK_THROWS_AS(CheckpointFiles(path, "unit").load({}), LaterFormat);
  CHECK(std::filesystem::exists(latest));
}

}  // namespace cyclotome::store
