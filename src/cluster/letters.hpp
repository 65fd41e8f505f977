// What rank 0's coordinator and each rank's attendant say to each other. A letter is a list that
// starts with its kind.
#pragma once

#include <future>

#include "cluster/work.hpp"

namespace cyclotome::cluster {

enum class Kind {
  // To an attendant.
  unit,     ///< its task, and its checkpoints' names
  seal,     ///< answered by `sealed`
  stop,     ///< how long to wait for a unit that could save; answered by `stopped`
  dismiss,  ///< the exit status
  // To the coordinator.
  progress,  ///< the fraction done, and the fraction that a checkpoint brought
  result,    ///< the unit's
  failure,   ///< the exit status, and the reason
  signal,    ///< its name
  sealed,    ///< what the worker's `seal` gave
  stopped,   ///< likewise, and this rank's last letter
};

template <class... Parts>
Message letter(Kind kind, Parts&&... parts) {
  return Message::array({Message(kind), Message(std::forward<Parts>(parts))...});
}

inline Kind kind_of(Message const& letter) { return letter.at(0).get<Kind>(); }

template <class T>
bool has_ended(std::future<T> const& work) {
  return work.valid() && work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace cyclotome::cluster
