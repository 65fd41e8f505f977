// Host memory that a GPU reads directly, several times as fast as the ordinary kind. No Kokkos is
// here.
#pragma once

#include <memory_resource>
#include <mutex>
#include <vector>

namespace cyclotome::device {

/// For a few large arrays at a time, from any threads. Such memory is slow to get, so what is given
/// back is kept for the next. It needs a Runtime from its first array to its end.
class TransferMemory final : public std::pmr::memory_resource {
 public:
  TransferMemory() = default;
  TransferMemory(TransferMemory const&) = delete;
  TransferMemory& operator=(TransferMemory const&) = delete;
  ~TransferMemory() override;

 private:
  struct Block {
    void* start;
    std::size_t bytes;
    bool is_lent;
  };

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* start, std::size_t bytes, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(memory_resource const& other) const noexcept override {
    return this == &other;
  }

  std::mutex mutex_;
  std::vector<Block> blocks_;
};

}  // namespace cyclotome::device
