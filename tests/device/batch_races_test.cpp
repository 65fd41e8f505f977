// The team kernels of transforms and wide powers, with scratch watched and laid out as on a GPU.
#include "cyclotome/ntt/transformer.hpp"
#include "device/faults.hpp"
#include "modexp/powers.hpp"

namespace cyclotome::device {
namespace {

/// The built-in check judges the result.
void transform(mpz_class const& modulus, int bits, ntt::Operation operation) {
  ntt::Task const task{modulus, false, u64{1} << bits, ntt::find_generator(modulus), operation};
  std::vector<std::uint8_t> input(task.length * task.element_bytes());
  for (std::size_t i = 0; i < task.length; ++i) input[i * task.element_bytes()] = i * i % 251;
  std::vector<std::uint8_t> output(input.size());
  CHECK(ntt::make_transformer(task)->run(input, {}, output) == 0);
}

}  // namespace

TEST_CASE("No transform races", "[races]") {
  for (mpz_class const& modulus :
       {mpz_class(ntt::kBabyBear), mpz_class(0xfffffa000000001), mpz_class(ntt::kGoldilocks),
        mpz_class("ffffffffffffffffffffd30000000001", 16), ntt::bls12_381_r()}) {
    for (int bits = 0; bits <= 14; ++bits) {
      for (ntt::Operation const operation :
           {ntt::Operation::forward, ntt::Operation::square, ntt::Operation::bit_reverse}) {
        CAPTURE(modulus, bits, operation);
        CHECK(faults_in([&] { transform(modulus, bits, operation); }) == 0);
      }
    }
  }
}

TEST_CASE("No wide power races", "[races]") {
  for (u64 const bits : {320, 1024, 1088, 2112}) {
    test::Powers powers(bits == 2112 ? 40 : 9, {bits, 6, bits});
    CHECK(faults_in([&] { powers.check({}); }) == 0);
    powers.set_bases_to_two();
    CHECK(faults_in([&] { powers.check({}); }) == 0);
  }
}

TEST_CASE("Transforms and wide powers race without a barrier", "[races]") {
  CHECK(faults_in([] { transform(ntt::kGoldilocks, 8, ntt::Operation::bit_reverse); }, 0) > 0);
  for (int const barrier : {0, 1})
    CHECK(faults_in([] { transform(ntt::kGoldilocks, 12, ntt::Operation::forward); }, barrier) > 0);
  // After the factor is written, and the two of a product's first row.
  for (int const barrier : {0, 1, 2})
    CHECK(faults_in([] { test::Powers(1, {1024, 2, 1024}).check({}); }, barrier) > 0);
}

}  // namespace cyclotome::device
