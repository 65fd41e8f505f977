#pragma once

#include <functional>

#include "cyclotome/device/race_detector.hpp"

namespace cyclotome::device {

inline long faults_in(std::function<void()> const& kernels, int omitted_barrier = -1) {
  RaceDetector::faults = 0;
  RaceDetector::omitted_barrier = omitted_barrier;
  kernels();
  return RaceDetector::faults;
}

}  // namespace cyclotome::device
