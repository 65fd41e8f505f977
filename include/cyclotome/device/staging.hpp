// Takes rows from the host through the device and back, in pieces, so that one piece's copies
// overlap another's kernels.
#pragma once

#include <algorithm>

#include "cyclotome/device/memory.hpp"

namespace cyclotome::device {

class Staging {
 public:
  /// While kernels use one slot's arrays, copies use the other's.
  static constexpr int kSlots = 2;

  struct Piece {
    std::size_t first;
    std::size_t rows;
    int slot;
  };

#ifdef KOKKOS_ENABLE_CUDA
  Staging() {
    auto const streams = Kokkos::Experimental::partition_space(Space(), 1, 1);
    kernels_ = streams[0];
    copies_ = streams[1];
  }
#endif

  [[nodiscard]] Space const& kernels() const { return kernels_; }

  /// Queues a copy into `array`, which is replaced if too short, and gives the part filled.
  template <class T>
  Array<T> send(T const* from, std::size_t count, Array<T>& array) const {
    T* const to = at_least(copies_, array, "cyclotome::device::staged", count);
    copy<Memory, HostMemory>(copies_, to, from, count);
    return Array<T>(to, count);
  }
  template <class T>
  void receive(T* to, Array<T> const& from) const {
    copy<HostMemory>(copies_, to, from.data(), from.size());
  }

  /// Calls send(piece), compute(piece) and receive(piece) in that order for each piece, and waits.
  /// `compute` queues its work on `kernels`, and should not wait for it.
  template <class Send, class Compute, class Receive>
  void run(std::size_t rows, std::size_t piece_rows, Send const& send, Compute const& compute,
           Receive const& receive) const {
    std::size_t const pieces = (rows + piece_rows - 1) / piece_rows;
    auto const piece = [&](std::size_t i) {
      return Piece{i * piece_rows, std::min(piece_rows, rows - i * piece_rows),
                   static_cast<int>(i % kSlots)};
    };
    for (std::size_t i = 0; i < pieces + 2; ++i) {
      if (i >= 1 && i <= pieces) compute(piece(i - 1));
      if (i >= 2) receive(piece(i - 2));
      if (i < pieces) send(piece(i));
      copies_.fence();
      kernels_.fence();
    }
  }

 private:
  Space kernels_;
  Space copies_;
};

}  // namespace cyclotome::device
