// What a CPU cannot feel: how each pass would use a GPU's memory and scratch.
#include "ntt/schedule.hpp"

#include <set>
#include <span>

#include "test.hpp"

namespace cyclotome::ntt {
namespace {

/// How many different values f takes on the first `count` lanes.
template <class F>
std::size_t distinct(Places const& places, u32 count, F const& f) {
  std::set<u32> seen;
  for (u32 lane = 0; lane < count; ++lane) seen.insert(f(places.lane(lane)));
  return seen.size();
}

}  // namespace

TEST_CASE("Warps move whole sectors, and meet no bank conflicts", "[ntt]") {
  u32 const bytes = GENERATE(4, 8, 16, 32);
  Route const route = GENERATE(Route::natural, Route::to_bit_reversed, Route::from_bit_reversed);
  for (int bits = 0; bits <= kMaxLengthBits; ++bits) {
    CAPTURE(bytes, route, bits);
    std::vector<Pass> const passes = make_schedule(bits, bytes, route).passes;
    CHECK(passes.size() <= (bits <= 10 ? 1 : bits <= 18 ? 2 : bits <= 27 ? 3 : 4));
    for (Pass const& pass : passes) {
      for (Places const& addresses : {pass.from.places, pass.to.places})
        CHECK(distinct(addresses, 32, [&](u32 at) { return at / (32 / bytes); }) == bytes);
      REQUIRE(pass.step_count <= kMaxSteps);
      u32 const banks = 128 / bytes;
      for (Step const& step : std::span(pass.steps, pass.step_count))
        CHECK(distinct(step.cells, banks, [&](u32 cell) { return cell % 128; }) == banks);
    }
  }
}

}  // namespace cyclotome::ntt
