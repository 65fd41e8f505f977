#include "deck/value.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "deck/input_error.hpp"
#include "deck/text.hpp"

namespace cyclotome::deck {

void Value::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}{}: {}{}{}", source, line > 0 ? fmt::format(":{}", line) : "",
                               path, path.empty() ? "" : ": ", problem));
}

void Value::allow_only(Names const& keys) const {
  if (kind != Kind::map && kind != Kind::empty) {
    fail(fmt::format(
        "write this as key: value pairs, with a space after each colon; the keys are {}",
        fmt::join(keys, ", ")));
  }
  for (Value const& child : children) {
    if (std::ranges::contains(keys, child.key)) continue;
    bool const lacks_space = child.key.contains(':');
    child.fail(
        fmt::format("unknown key. {}The keys here are {}",
                    lacks_space ? "Put a space after the colon. " : suggestion(child.key, keys),
                    fmt::join(keys, ", ")));
  }
}

Value const* Value::find(std::string_view name) const {
  auto const child = std::ranges::find(children, name, &Value::key);
  return child == children.end() ? nullptr : &*child;
}

Value const& Value::at(std::string_view name, std::string_view example) const {
  Value const* const child = find(name);
  if (child == nullptr)
    fail(fmt::format("the key {0} is missing; add it, as in `{0}: {1}`", name, example));
  return *child;
}

std::string const& Value::text() const {
  if (kind == Kind::list || kind == Kind::map)
    fail("give a single value here, not a list or a map");
  if (scalar.empty()) fail("has no value; give one, or remove the key");
  return scalar;
}

std::size_t Value::choice(Names const& choices) const {
  auto const chosen = std::ranges::find(choices, lower_case(trimmed(text())));
  if (chosen == choices.end()) {
    fail(fmt::format("{} is not a choice. {}Use one of {}", deck::quoted(scalar),
                     suggestion(scalar, choices), fmt::join(choices, ", ")));
  }
  return chosen - choices.begin();
}

bool Value::flag() const { return choice({"false", "true", "no", "yes", "off", "on"}) % 2 == 1; }

mpz_class Value::wide_integer(mpz_class const& min, mpz_class const& max) const {
  std::optional<mpz_class> const value = parse_integer(text());
  if (!value || *value < min || *value > max) {
    fail(fmt::format("{} is {}; give a whole number from {} to {}", deck::quoted(scalar),
                     value ? "out of range" : "not allowed", min.get_str(), max.get_str()));
  }
  return *value;
}

std::uint64_t Value::integer(std::uint64_t min, std::uint64_t max) const {
  return wide_integer(min, max).get_ui();
}

double Value::positive_real() const {
  std::optional<double> const value = parse_real(text());
  if (!value || *value == 0)
    fail(fmt::format("{} is not allowed; give a number above 0", deck::quoted(scalar)));
  return *value;
}

double Value::bytes() const {
  std::optional<double> const value = parse_bytes(text());
  if (!value)
    fail(fmt::format("{} is not a size; write one as in 500GB or 1.5TiB", deck::quoted(scalar)));
  return *value;
}

double Value::seconds() const {
  std::optional<double> const value = parse_duration(text());
  if (!value || *value == 0)
    fail(fmt::format("{} is not a time; give seconds above 0, or H:MM:SS", deck::quoted(scalar)));
  return *value;
}

std::filesystem::path Value::input_path() const {
  for (std::filesystem::path const& candidate :
       {std::filesystem::path(text()), std::filesystem::path(source).parent_path() / text()}) {
    std::error_code ignored;
    if (std::filesystem::exists(candidate, ignored)) return candidate;
  }
  fail(fmt::format("there is no {} in the working folder or beside the deck; check the name",
                   scalar));
}

}  // namespace cyclotome::deck
