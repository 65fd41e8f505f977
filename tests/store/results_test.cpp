#include "store/results.hpp"

#include "store/files.hpp"
#include "store/folder.hpp"
#include "test.hpp"

namespace cyclotome::store {
namespace {

using test::Folder;

Results sample() {
  Table const full{{"integer", Integers{0, ~std::uint64_t{0}}},
                   {"real", Reals{0.5, -1}},
                   {"text", Texts{"", "größer"}}};
  return {
      "1.2.3",  "job", "deck: text\n",
      "digest", true,  {{"full", full}, {"empty", {{"text", Texts{}}, {"integer", Integers{}}}}}};
}

}  // namespace

TEST_CASE_METHOD(Folder, "Results come back as they were saved", "[store]") {
  save(sample(), path);
  Results const loaded = load(path);
  CHECK(loaded.tables == sample().tables);
  CHECK(loaded.deck == sample().deck);
  CHECK(loaded.input_digest == "digest");
  CHECK(loaded.complete);
}

TEST_CASE_METHOD(Folder, "A failed write leaves the old file and nothing else", "[store]") {
  save(sample(), path);
  auto const failing = [](std::filesystem::path const& temporary) {
    std::ofstream(temporary) << "half";
    throw std::runtime_error("disk full");
  };
  CHECK_THROWS(publish(results_path(path), failing));
  CHECK(load(path).tables == sample().tables);
  CHECK(std::distance(std::filesystem::directory_iterator(path), {}) == 1);
}

TEST_CASE_METHOD(Folder, "A cut file is refused by name", "[store]") {
  save(sample(), path);
  std::filesystem::resize_file(results_path(path),
                               std::filesystem::file_size(results_path(path)) / 2);
  CHECK(test::error_of([&] {
          load(path);
        }).starts_with("cannot read " + results_path(path).string()));
}

}  // namespace cyclotome::store
