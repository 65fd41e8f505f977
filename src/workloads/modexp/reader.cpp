#include "workloads/modexp/reader.hpp"

#include "deck/input_error.hpp"
#include "workloads/numbers/memory.hpp"

namespace cyclotome::workloads::modexp_job {
namespace {

struct RankState {
  Settings settings;
  std::unique_ptr<Cases> cases;
  std::optional<modexp::Exponentiator> exponentiator;
};

class PowerBatch final : public rows::Batch {
 public:
  PowerBatch(RankState& state, rows::Span const& span) : state_(state) {
    CaseSource const& source = state.settings.source;
    for (std::size_t i = 0; i < operands_.size(); ++i)
      operands_.at(i) = {source.constants.at(i), source.constants.at(i).size()};
    if (!state.cases) state.cases = open_cases(source);
    if (state.cases->read(span.position, span.rows, operands_) != span.rows ||
        operands_[modexp::kModulus].limbs > state.settings.limbs)
      throw deck::InputError(span.path + " has changed since the run started");
    set_limbs(operands_[modexp::kModulus], state.settings.limbs);

    // Each number's limbs and their count, so that a batch's padding has no part in it.
    fingerprints.reserve(span.rows);
    std::array<u64, 3 * modexp::kMaxLimbs + 1> words{};
    for (u64 row = 0; row < span.rows; ++row) {
      std::size_t size = 1;
      words[0] = 0;
      for (modexp::HostNumbers const& numbers : operands_) {
        for (u64 const limb : modexp::significant(numbers[row])) words[size++] = limb;
        words[0] = words[0] << 8 | size;
      }
      fingerprints.push_back(rows::fingerprint(std::as_bytes(std::span(words.data(), size))));
    }
  }

  void compute(double /*expected_rows*/) override {
    Settings const& settings = state_.settings;
    if (!state_.exponentiator) {
      numbers::require_device_memory(settings.device_bytes);
      state_.exponentiator.emplace(modexp::Options{settings.form}, settings.checks_output);
    }
    std::size_t const words = fingerprints.size() * settings.limbs;
    store::Bytes& values = contents["values"];
    values.resize(words * sizeof(u64));
    counts["failed_checks"] =
        state_.exponentiator->run(operands_, {reinterpret_cast<u64*>(values.data()), words});
    operands_ = {};
  }

 private:
  RankState& state_;
  modexp::Operands operands_;
};

}  // namespace

rows::Reader make_reader(nlohmann::json const& settings) {
  auto const state = std::make_shared<RankState>();
  state->settings = settings;
  // There is one source, so a batch is one span.
  return [state](std::vector<rows::Span> const& spans) {
    return std::make_unique<PowerBatch>(*state, spans.at(0));
  };
}

}  // namespace cyclotome::workloads::modexp_job
