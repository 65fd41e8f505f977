#include "deck/deck.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <sstream>

#include "deck/input_error.hpp"
#include "deck/text.hpp"

namespace cyclotome::deck {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{4} << 20;
constexpr std::size_t kMaxValues = 1'000'000;
constexpr std::size_t kMaxDepth = 16;
constexpr std::size_t kMaxKeys = 100;

std::string joined(std::string const& path, std::string const& key) {
  return path.empty() ? key : path + "." + key;
}

/// The parser's own messages do not name these causes.
std::string_view remedy_for(std::string_view bad_yaml) {
  auto const has = [&](std::string_view part) { return bad_yaml.contains(part); };
  if (has("```")) return "remove the ``` lines";
  if (has("\r") && !has("\n")) return "end lines with LF or CRLF, not a bare carriage return";
  if (has("\u00a0")) return "replace the non-breaking spaces by plain ones";
  if (has("\n\t") || has(" \t")) return "indent with spaces, not tabs";
  return "check the brackets, quotes and indentation here and just above";
}

/// Builds values from the parser's events, which come before any limit can be passed. Its own tree
/// would hide repeated keys, and let aliases loop.
class Builder final : public YAML::EventHandler {
 public:
  /// `place` gives the source and path. Lines are counted only in a file.
  explicit Builder(Value place) : root_(std::move(place)) {}

  Value build(std::string const& text) {
    std::istringstream stream(text);
    try {
      YAML::Parser parser(stream);
      while (parser.HandleNextDocument(*this)) {
      }
    } catch (YAML::Exception const& error) {
      place_at(error.mark)
          .fail(fmt::format("not valid YAML ({}); {}", error.msg, remedy_for(text)));
    }
    return root_;
  }

  void OnDocumentStart(YAML::Mark const& mark) override {
    // One more document is let through if it is empty, as after a closing "---".
    if (++documents_ > 2)
      place_at(mark).fail("a deck is one YAML document; remove the stray text or `---`");
  }
  void OnDocumentEnd() override {}
  void OnNull(YAML::Mark const& mark, YAML::anchor_t /*anchor*/) override {
    if (documents_ == 1 || !open_.empty()) add(mark, Value::Kind::empty, {});
  }
  void OnAlias(YAML::Mark const& mark, YAML::anchor_t anchor) override {
    auto const scalar = anchored_.find(anchor);
    if (scalar == anchored_.end())
      place_at(mark).fail("an alias may stand only for a single value; write this out");
    add(mark, Value::Kind::scalar, scalar->second);
  }
  void OnScalar(YAML::Mark const& mark, std::string const& /*tag*/, YAML::anchor_t anchor,
                std::string const& text) override {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = text;
    add(mark, Value::Kind::scalar, text);
  }
  void OnSequenceStart(YAML::Mark const& mark, std::string const& /*tag*/,
                       YAML::anchor_t /*anchor*/, YAML::EmitterStyle::value /*style*/) override {
    open_.push_back(add(mark, Value::Kind::list, {}));
  }
  void OnMapStart(YAML::Mark const& mark, std::string const& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back(add(mark, Value::Kind::map, {}));
  }
  void OnSequenceEnd() override { open_.pop_back(); }
  void OnMapEnd() override { open_.pop_back(); }

 private:
  [[nodiscard]] Value place_at(YAML::Mark const& mark) const {
    Value place;
    place.source = root_.source;
    place.line = root_.line > 0 ? mark.line + 1 : 0;
    place.path = open_.empty() ? root_.path : open_.back()->path;
    return place;
  }

  Value* add(YAML::Mark const& mark, Value::Kind kind, std::string const& scalar) {
    if (documents_ > 1)
      place_at(mark).fail("a deck is one YAML document; move this second one to a deck of its own");
    bytes_ += scalar.size();
    if (++values_ > kMaxValues || bytes_ > kMaxBytes || open_.size() > kMaxDepth) {
      place_at(mark).fail(
          fmt::format("a deck may hold {} values, nested {} deep; put long lists in a file",
                      kMaxValues, kMaxDepth));
    }
    Value* value = &root_;
    if (!open_.empty() && open_.back()->kind == Value::Kind::list) {
      value = &open_.back()->children.emplace_back(place_at(mark));
    } else if (!open_.empty()) {
      if (!std::exchange(has_key_, !has_key_)) return add_key(mark, kind, scalar);
      value = &open_.back()->children.back();
    }
    value->kind = kind;
    value->scalar = scalar;
    return value;
  }

  Value* add_key(YAML::Mark const& mark, Value::Kind kind, std::string const& key) {
    Value& map = *open_.back();
    Value entry = place_at(mark);
    if (kind != Value::Kind::scalar)
      entry.fail("a key must be a plain word; check the colons and commas");
    if (map.children.size() == kMaxKeys) entry.fail("has far too many keys; is this a deck?");
    entry.key = key;
    entry.path = joined(map.path, key);
    if (Value const* const first = map.find(key)) {
      entry.fail(
          fmt::format("repeated key{}; keep only one",
                      first->line > 0 ? fmt::format(" (first on line {})", first->line) : ""));
    }
    return &map.children.emplace_back(entry);
  }

  Value root_;
  std::vector<Value*> open_;
  std::map<YAML::anchor_t, std::string> anchored_;
  bool has_key_ = false;
  int documents_ = 0;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
};

void apply_override(Value& root, std::string const& assignment) {
  Value place;
  place.source = "--set";
  std::size_t const equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos)
    place.fail(deck::quoted(assignment) + " must have the form key.path=value");
  Value* target = &root;
  std::istringstream keys(assignment.substr(0, equals));
  for (std::size_t depth = 0; std::getline(keys, place.key, '.'); ++depth) {
    place.path = joined(target->path, place.key);
    if (depth > kMaxDepth ||
        (target->kind != Value::Kind::map && target->kind != Value::Kind::empty)) {
      place.fail(fmt::format("{} has no keys; set it as a whole", target->path));
    }
    target->kind = Value::Kind::map;
    auto const existing = std::ranges::find(target->children, place.key, &Value::key);
    target =
        existing != target->children.end() ? &*existing : &target->children.emplace_back(place);
  }
  *target = Builder(place).build(assignment.substr(equals + 1));
}

YAML::Node to_yaml(Value const& value) {  // NOLINT(misc-no-recursion): kMaxDepth bounds it
  if (value.kind == Value::Kind::scalar) return YAML::Node(value.scalar);
  YAML::Node node;
  for (Value const& child : value.children) {
    if (value.kind == Value::Kind::map) {
      node[child.key] = to_yaml(child);
    } else {
      node.push_back(to_yaml(child));
    }
  }
  return node;
}

}  // namespace

Deck parse(std::string const& text, std::string const& source,
           std::vector<std::string> const& overrides) {
  Value place;
  place.source = source;
  place.line = 1;
  Value root = Builder(place).build(text);
  if (root.kind != Value::Kind::map)
    root.fail("this is not a deck; one starts with a line such as `job: mersenne`");
  for (std::string const& assignment : overrides) apply_override(root, assignment);
  bool const is_verbatim = overrides.empty() && !text.contains('\0');
  std::string stored = is_verbatim ? text : YAML::Dump(to_yaml(root)) + "\n";
  return {std::move(root), std::move(stored)};
}

Deck load(std::filesystem::path const& path, std::vector<std::string> const& overrides) {
  return parse(read_file(path, kMaxBytes), path.string(), overrides);
}

}  // namespace cyclotome::deck
