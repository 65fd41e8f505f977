#define CATCH_CONFIG_RUNNER
#include "cyclotome/device/description.hpp"
#include "test.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that fails the test
  cyclotome::device::Runtime const runtime;
  return Catch::Session().run(argc, argv);
}
