#include "cluster/unit_overseer.hpp"

#include <utility>

#include "cluster/letters.hpp"
#include "cluster/log.hpp"
#include "cluster/stopping.hpp"

namespace cyclotome::cluster {

UnitPiece::UnitPiece(Saving const& saving, std::string const& checkpoint, double share,
                     UnitState& state)
    : seconds_(saving.seconds), share_(share), state_(state), last_save_(uptime()) {
  if (!checkpoint.empty()) files_.emplace(saving.output, checkpoint);
}

void UnitPiece::report(double fraction) {
  if (std::exchange(has_just_resumed_, false)) state_.resumed += share_ * fraction;
  state_.fraction += share_ * (fraction - std::exchange(fraction_, fraction));
}

std::optional<store::Checkpoint> UnitPiece::saved() {
  std::optional<store::Checkpoint> checkpoint = files_ ? files_->load(log_warning) : std::nullopt;
  has_just_resumed_ = checkpoint.has_value();
  return checkpoint;
}

// A state is safe only once it is written, so the next is taken that much sooner.
bool UnitPiece::save_due() {
  if (has_ended(writing_)) finish_writing();
  return files_ && !writing_.valid() &&
         uptime() - last_save_ >= std::max(seconds_ - write_seconds_, seconds_ / 2);
}

void UnitPiece::save(store::Checkpoint checkpoint) {
  if (!files_) return;
  finish_writing();
  last_save_ = uptime();
  writing_ = std::async(std::launch::async, [this, checkpoint = std::move(checkpoint)] {
    files_->save(checkpoint);
    return uptime() - last_save_;
  });
}

void UnitPiece::finish_writing() {
  if (writing_.valid()) write_seconds_ = writing_.get();
}

UnitOverseer::UnitOverseer(Saving const& saving, std::vector<std::string> const& checkpoints,
                           UnitState& state)
    : seconds_(saving.seconds), state_(state) {
  for (std::string const& name : checkpoints)
    pieces_.emplace_back(saving, name, 1 / static_cast<double>(checkpoints.size()), state);
}

bool UnitOverseer::must_stop() { return state_.must_stop && (state_.knows_to_stop = true); }

void UnitOverseer::finish_writing() {
  for (UnitPiece& piece : pieces_) piece.finish_writing();
}

}  // namespace cyclotome::cluster
