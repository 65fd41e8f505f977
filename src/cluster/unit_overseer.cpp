#include "cluster/unit_overseer.hpp"

#include <utility>

#include "cluster/letters.hpp"
#include "cluster/log.hpp"
#include "cluster/stopping.hpp"

namespace cyclotome::cluster {

UnitOverseer::UnitOverseer(Saving const& saving, std::string const& checkpoint, UnitState& state)
    : seconds_(saving.seconds),
      files_(saving.output, checkpoint),
      state_(state),
      last_save_(uptime()) {}

void UnitOverseer::report(double fraction) {
  if (std::exchange(has_just_resumed_, false)) state_.resumed = fraction;
  state_.fraction = fraction;
}

bool UnitOverseer::must_stop() { return state_.must_stop && (state_.knows_to_stop = true); }

std::optional<store::Checkpoint> UnitOverseer::saved() {
  std::optional<store::Checkpoint> checkpoint = files_.load(log_warning);
  has_just_resumed_ = checkpoint.has_value();
  return checkpoint;
}

// A state is safe only once it is written, so the next is taken that much sooner.
bool UnitOverseer::save_due() {
  if (has_ended(writing_)) finish_writing();
  return !writing_.valid() &&
         uptime() - last_save_ >= std::max(seconds_ - write_seconds_, seconds_ / 2);
}

void UnitOverseer::save(store::Checkpoint checkpoint) {
  finish_writing();
  last_save_ = uptime();
  writing_ = std::async(std::launch::async, [this, checkpoint = std::move(checkpoint)] {
    files_.save(checkpoint);
    return uptime() - last_save_;
  });
}

void UnitOverseer::finish_writing() {
  if (writing_.valid()) write_seconds_ = writing_.get();
}

}  // namespace cyclotome::cluster
