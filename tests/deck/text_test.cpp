#include "deck/text.hpp"

#include "test.hpp"

namespace cyclotome::deck {

TEST_CASE("Integers are read as people write them", "[deck]") {
  for (char const* const text :
       {"140000000", "140_000_000", "1.4e8", "1.4E+08", "14e7", "0x8583b00", "0X8583B00",
        "0140000000", "+140000000", " 140000000 ", "140000000.0", "1400000000e-1"}) {
    CAPTURE(text);
    CHECK(parse_integer(text) == 140000000);
  }
  CHECK(parse_integer("0010") == 10);
  CHECK(parse_integer("1.000000000000000000000001e24") == mpz_class("1000000000000000000000001"));
  for (char const* const text : {"", "-1", "1.5", "1e-1", "1,000", "1 000", "12x", "0x", "e5", ".",
                                 "1e", "1..0", "1e999999999", "_1", "inf"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_integer(text));
  }
}

TEST_CASE("Reals and sizes are read", "[deck]") {
  CHECK(parse_real("0.25") == 0.25);
  CHECK(parse_real("1_000") == 1000);
  CHECK_FALSE(parse_real("nan"));
  CHECK_FALSE(parse_real("-1"));
  CHECK(parse_bytes("500GB") == 500e9);
  CHECK(parse_bytes("1.5 KiB") == 1536);
  CHECK(parse_bytes("2e3") == 2000);
  CHECK_FALSE(parse_bytes("GB"));
  CHECK_FALSE(parse_bytes("5 apples"));
}

TEST_CASE("Times are seconds or H:MM:SS", "[deck]") {
  CHECK(parse_duration("90.5") == 90.5);
  CHECK(parse_duration("3:50:08") == 13808);
  CHECK(parse_duration("2-00:00:01") == 172801);
  for (char const* const unclear : {"3:50", "1:2:3:4", "1:x:3", "-1:00:00", "1-30"})
    CHECK_FALSE(parse_duration(unclear));
}

TEST_CASE("Only near misses are suggested", "[deck]") {
  CHECK(suggestion("To-Bit", {"from_bits", "to_bits"}) == "Did you mean to_bits? ");
  CHECK(suggestion("colour", {"from_bits", "to_bits"}).empty());
}

}  // namespace cyclotome::deck
