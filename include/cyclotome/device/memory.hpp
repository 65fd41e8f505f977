// Arrays on the device, and copies to and from them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cyclotome/device/portability.hpp"

namespace cyclotome::device {

using Memory = Space::memory_space;
using HostMemory = Kokkos::HostSpace;

template <class T>
using Array = Kokkos::View<T*, Memory>;

/// Tests set this, so that an output which no kernel wrote cannot pass by luck.
inline bool poison = false;

/// Queues a copy, from and to the host or the device. Kokkos::deep_copy would also compile kernels
/// for each type, which arrays that lie end to end never use.
template <class To = Memory, class From = Memory, class T>
void copy(Space const& space, T* to, T const* from, std::size_t count) {
  using Unmanaged = Kokkos::MemoryUnmanaged;
  std::size_t const bytes = count * sizeof(T);
  Kokkos::deep_copy(
      space, Kokkos::View<char*, To, Unmanaged>(reinterpret_cast<char*>(to), bytes),
      Kokkos::View<char const*, From, Unmanaged>(reinterpret_cast<char const*>(from), bytes));
}

/// Copies `values` to the start of `array`.
template <class T>
void upload(Space const& space, std::vector<T> const& values, Array<T> const& array) {
  copy<Memory, HostMemory>(space, array.data(), values.data(), values.size());
  space.fence();
}

/// An array that a kernel must fill. Where `poison` is set, it starts as bytes that no kernel
/// gives.
template <class T>
Array<T> uninitialized(std::string const& label, std::size_t count) {
  Array<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
  if (poison)
    Kokkos::deep_copy(Array<char>(reinterpret_cast<char*>(array.data()), count * sizeof(T)),
                      '\xa5');
  return array;
}

/// Room for `count` values in a working array, which is replaced if it is too short.
template <class T>
T* at_least(Space const& space, Array<T>& array, std::string const& label, std::size_t count) {
  if (array.size() < count) {
    space.fence();
    array = {};
    array = uninitialized<T>(label, count);
  }
  return array.data();
}

template <class T>
Array<T> copy_of(std::string const& label, Space const& space, std::vector<T> const& values) {
  Array<T> array = uninitialized<T>(label, values.size());
  upload(space, values, array);
  return array;
}

template <class T>
Array<T> copy_of(std::string const& label, Space const& space, Array<T> const& original) {
  Array<T> array = uninitialized<T>(label, original.size());
  copy(space, array.data(), original.data(), original.size());
  return array;
}

/// The first `count` values of `array`, once all queued work has finished.
template <class T>
std::vector<T> download(Space const& space, Array<T> const& array, std::size_t count) {
  std::vector<T> values(count);
  copy<HostMemory>(space, values.data(), array.data(), count);
  space.fence();
  return values;
}

template <class T>
std::vector<T> download(Space const& space, Array<T> const& array) {
  return download(space, array, array.size());
}

/// Owns the arrays behind the bare pointers that kernels carry, and frees them with itself.
class Arena {
 public:
  explicit Arena(Space const& space) : space_(space) {}

  template <class T>
  T* zeros(std::string const& label, std::size_t count) {
    arrays_.emplace_back(Kokkos::view_alloc(space_, label), count * sizeof(T));
    return reinterpret_cast<T*>(arrays_.back().data());
  }

  template <class T>
  T const* copy_of(std::string const& label, std::vector<T> const& values) {
    T* const copy = zeros<T>(label, values.size());
    upload(space_, values, Array<T>(copy, values.size()));
    return copy;
  }

 private:
  Space space_;
  std::vector<Array<char>> arrays_;
};

/// Reads a word that another team of the same launch writes.
template <class T>
CYCLOTOME_INLINE T read_shared(T const* word) {
#ifdef __CUDA_ARCH__
  return *static_cast<T const volatile*>(word);
#else
  return __atomic_load_n(word, __ATOMIC_ACQUIRE);
#endif
}

/// Writes a word that another team of the same launch reads.
template <class T>
CYCLOTOME_INLINE void write_shared(T* word, T value) {
#ifdef __CUDA_ARCH__
  *static_cast<T volatile*>(word) = value;
#else
  __atomic_store_n(word, value, __ATOMIC_RELEASE);
#endif
}

/// Reads a value of 8 or 16 bytes that is used once, past a GPU's first-level cache.
template <class T>
CYCLOTOME_INLINE T read_streamed(T const* value) {
#ifdef __CUDA_ARCH__
  using Words = std::conditional_t<sizeof(T) == 16, ulonglong2, uint2>;
  Words const words = __ldcg(reinterpret_cast<Words const*>(value));
  T copy;
  memcpy(&copy, &words, sizeof(T));
  return copy;
#else
  return *value;
#endif
}

/// Writes a value of 8 or 16 bytes by one instruction.
template <class T>
CYCLOTOME_INLINE void write_streamed(T* place, T const& value) {
#ifdef __CUDA_ARCH__
  using Words = std::conditional_t<sizeof(T) == 16, ulonglong2, uint2>;
  Words words;
  memcpy(&words, &value, sizeof(T));
  __stcg(reinterpret_cast<Words*>(place), words);
#else
  *place = value;
#endif
}

/// Hides how an address was made, so that nvcc adds an index to it by one instruction, not five.
template <class T>
CYCLOTOME_INLINE T* as_base(T* address) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/// Starts to bring a value into the second-level cache.
CYCLOTOME_INLINE void prefetch(void const* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#else
  __builtin_prefetch(address, 0, 2);
#endif
}

}  // namespace cyclotome::device
