// What a rank keeps from batch to batch, and the batch itself.
#include <fmt/format.h>

#include "deck/hex.hpp"
#include "deck/input_error.hpp"
#include "workloads/ntt/settings.hpp"
#include "workloads/numbers/memory.hpp"

namespace cyclotome::workloads::ntt_job {
namespace {

class Operand {
 public:
  Operand(Source const& source, ntt::Task const& task) : source_(source), task_(task) {}

  /// Cuts the batch off at any bad row.
  std::vector<u64> read(rows::Span const& span, rows::Batch& batch, std::string_view which) {
    if (source_.kind == Source::Kind::none) return {};
    if (!file_) file_ = source_.open(task_);
    if (file_->length() != task_.length)
      throw deck::InputError(source_.name + " has changed since the run started");
    std::size_t const row_words = task_.length * task_.element_bytes() / sizeof(u64);
    std::vector<u64> words(span.rows * row_words);
    bool const repeats = source_.count == 1;
    try {
      file_->read(repeats ? 0 : span.position, {words.data(), repeats ? row_words : words.size()});
    } catch (numbers::BadRow const& bad) {
      batch.rejections.emplace(bad.index, fmt::format("{}{}", which, bad.what()));
    }
    for (u64 row = 1; repeats && row < span.rows; ++row)
      std::copy_n(words.begin(), row_words, &words[row * row_words]);
    for (u64 row = 0; row < span.rows; ++row) {
      batch.fingerprints[row] = rows::fingerprint(
          std::as_bytes(std::span(&words[row * row_words], row_words)), batch.fingerprints[row]);
    }
    return words;
  }

 private:
  Source const& source_;
  ntt::Task const& task_;
  std::unique_ptr<numbers::Polynomials> file_;
};

struct RankState {
  explicit RankState(nlohmann::json const& json) : settings(json) {}

  Settings settings;
  Operand input{settings.input, settings.task};
  Operand other{settings.other, settings.task};
  std::unique_ptr<ntt::Transformer> transformer;
};

class TransformBatch final : public rows::Batch {
 public:
  TransformBatch(RankState& state, rows::Span const& span) : state_(state) {
    fingerprints.resize(span.rows);
    input_ = state.input.read(span, *this, "");
    other_ =
        state.other.read(span, *this, fmt::format("in `other` ({}), ", state.settings.other.name));
  }

  void compute(double /*expected_rows*/) override {
    ntt::Task const& task = state_.settings.task;
    if (!state_.transformer) {
      numbers::require_device_memory(task.device_bytes());
      state_.transformer = ntt::make_transformer(task);
    }
    try {
      transform_good_rows();
    } catch (ntt::BadElement const& bad) {
      rejections[bad.index / task.length] =
          fmt::format("column {}: the point {}", bad.index % task.length, bad.what());
      transform_good_rows();
    }
    input_ = std::vector<u64>();
    other_ = std::vector<u64>();
  }

 private:
  void transform_good_rows() {
    u64 const count = rejections.empty() ? fingerprints.size() : rejections.begin()->first;
    store::Bytes& values = contents["values"];
    values.resize(count * (input_.size() / fingerprints.size()) * sizeof(u64));
    counts["failed_checks"] = state_.transformer->run(
        deck::bytes_of(input_).first(values.size()),
        deck::bytes_of(other_).first(other_.empty() ? 0 : values.size()), values);
  }

  RankState& state_;
  std::vector<u64> input_;
  std::vector<u64> other_;
};

}  // namespace

rows::Reader make_reader(nlohmann::json const& settings) {
  // There is one source, so a batch is one span.
  return [state = std::make_shared<RankState>(settings)](std::vector<rows::Span> const& spans) {
    return std::make_unique<TransformBatch>(*state, spans.at(0));
  };
}

}  // namespace cyclotome::workloads::ntt_job
