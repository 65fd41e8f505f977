#pragma once

#include "cluster/log.hpp"
#include "cyclotome/device/capacity.hpp"
#include "deck/input_error.hpp"

namespace cyclotome::workloads::numbers {

/// Throws InputError, which is better than a failed allocation or the kernel's kill.
inline void require_device_memory(double bytes) {
  if (double const capacity = device::capacity_bytes(); bytes > capacity) {
    throw deck::InputError("too little device memory: a rank needs about " +
                           cluster::format_count(bytes) + "B, and has " +
                           cluster::format_count(capacity) +
                           "B; use a larger device, or shorter rows");
  }
}

}  // namespace cyclotome::workloads::numbers
