#include "cyclotome/device/transfer_memory.hpp"

#include <algorithm>

#include "cyclotome/device/portability.hpp"

namespace cyclotome::device {
namespace {

#ifdef KOKKOS_ENABLE_CUDA
using Source = Kokkos::CudaHostPinnedSpace;
#else
using Source = Kokkos::HostSpace;
#endif

}  // namespace

TransferMemory::~TransferMemory() {
  for (Block const& block : blocks_) Source().deallocate(block.start, block.bytes);
}

// Kokkos aligns to a cache line.
void* TransferMemory::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  std::scoped_lock const lock(mutex_);
  for (Block& block : blocks_) {
    if (block.is_lent || block.bytes < bytes) continue;
    block.is_lent = true;
    return block.start;
  }
  // Any that are idle are too short.
  std::erase_if(blocks_, [](Block const& block) {
    if (!block.is_lent) Source().deallocate(block.start, block.bytes);
    return !block.is_lent;
  });
  return blocks_.emplace_back(Block{Source().allocate(bytes), bytes, true}).start;
}

void TransferMemory::do_deallocate(void* start, std::size_t /*bytes*/, std::size_t /*alignment*/) {
  std::scoped_lock const lock(mutex_);
  std::ranges::find(blocks_, start, &Block::start)->is_lent = false;
}

}  // namespace cyclotome::device
