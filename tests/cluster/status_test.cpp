#include "cluster/status.hpp"

#include "test.hpp"

namespace cyclotome::cluster {

TEST_CASE("Two ranks on one GPU draw a warning", "[runner]") {
  std::vector<std::string> const warnings =
      shared_gpu_warnings({{"a", "GPU-1"}, {"a", "GPU-2"}, {"b", "GPU-3"}, {"a", "GPU-2"}});
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].starts_with("rank 3 on a, GPU-2 shares its GPU with rank 1"));
}

TEST_CASE("Earlier starts count towards the fraction, and not towards the rate", "[runner]") {
  Pace const pace = PaceMeter().read({5, 70, 10, 20, {{"blobs", 40}}, ""});
  CHECK(pace.fraction == 0.8);
  CHECK(pace.seconds_left == 10);
  CHECK(pace.per_second.at("blobs") == 8);
}

}  // namespace cyclotome::cluster
