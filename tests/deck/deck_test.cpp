#include "deck/deck.hpp"

#include "test.hpp"

namespace cyclotome::deck {

TEST_CASE("A deck gives the same values however it was saved", "[deck]") {
  using namespace std::string_literals;
  for (std::string const& text :
       {"a: {b: 7}"s,
        "\xEF\xBB\xBF"
        "a:\r\n  b: '7'\r\n"s,
        "---\n# note\na:\n\n    b: 7 # seven\n...\n"s, "a: {b: 7}\n---\n"s, "c: &n 7\na: {b: *n}"s,
        "\xFF\xFE"
        "a\0:\0 \0{\0b\0:\0 \0"
        "7\0}\0"s}) {
    CAPTURE(text);
    Deck const deck = parse(text, "deck.yaml");
    CHECK(deck.root.at("a", "").at("b", "").integer(0, 9) == 7);
    CHECK(parse(deck.text, "stored").root.at("a", "").at("b", "").integer(0, 9) == 7);
  }
}

TEST_CASE("Faulty YAML is refused with its place", "[deck]") {
  auto const [text, expected] = GENERATE(table<std::string, std::string>({
      {"a: 1\nb:\n  c: 1\n  c: 2", "deck.yaml:4: b.c: repeated key (first on line 3)"},
      {"a: 1\n---\nb: 2", "deck.yaml:3: a deck is one YAML document"},
      {"a:\n\tb: 1\n\tc: 2", "not tabs"},
      {"a: 1\rb: 2\r", "carriage return"},
      {"a: [1, 2\nb: 3", "deck.yaml:2: a: not valid YAML"},
      {"a: &x [*x]", "deck.yaml:1: a: an alias"},
      {"a: " + std::string(1000, '[') + std::string(1000, ']'), "nested 16 deep"},
      {"[a]: 1", "a key must be a plain word"},
      {",", "deck.yaml:1: "},
      {"", "this is not a deck"},
      {"just words", "this is not a deck"},
  }));
  std::string const error = test::error_of([&yaml = text] { parse(yaml, "deck.yaml"); });
  CAPTURE(text, error);
  CHECK(error.contains(expected));
}

TEST_CASE("Overrides replace and add values, and are stored", "[deck]") {
  Deck const deck = parse("a: {b: 1, c: 2}", "deck.yaml", {"a.b=[5, 6]", "d.e=x=y"});
  Value const stored = parse(deck.text, "stored").root;
  for (Value const* const root : {&deck.root, &stored}) {
    CHECK(root->at("a", "").at("b", "").children.at(1).integer(0, 9) == 6);
    CHECK(root->at("a", "").at("c", "").integer(0, 9) == 2);
    CHECK(root->at("d", "").at("e", "").text() == "x=y");
  }
  CHECK(test::error_of([&] {
          (void)deck.root.at("d", "").at("e", "").flag();
        }).starts_with("--set: d.e: "));
  CHECK(test::error_of([] { parse("a: 1", "deck.yaml", {"a.b=2"}); }) ==
        "--set: a.b: a has no keys; set it as a whole");
}

}  // namespace cyclotome::deck
