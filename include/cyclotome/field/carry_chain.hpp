// Word operations that pass a carry along. With 32-bit words on a GPU each is a PTX instruction
// and the carry is the processor's flag, so one chain must end before the next begins.
#pragma once

#include <type_traits>

#include "cyclotome/device/portability.hpp"
#include "cyclotome/field/integers.hpp"

#ifdef __CUDA_ARCH__
#define CYCLOTOME_RETURN_FROM_PTX(result, first, next, ...) \
  if constexpr (sizeof(Word) == 4) {                        \
    if (!std::is_constant_evaluated()) {                    \
      if (started_) {                                       \
        asm volatile(next : __VA_ARGS__);                   \
      } else {                                              \
        asm volatile(first : __VA_ARGS__);                  \
      }                                                     \
      started_ = true;                                      \
      return result;                                        \
    }                                                       \
  }
#else
#define CYCLOTOME_RETURN_FROM_PTX(...)
#endif

namespace cyclotome::field {

template <class Word>
inline constexpr int kWordBits = 8 * sizeof(Word);

template <class Word>
using DoubleWord = std::conditional_t<sizeof(Word) == 4, u64, u128>;

/// A chain either subtracts throughout, or adds and multiplies.
template <class Word>
class CarryChain {
 public:
  CYCLOTOME_INLINE constexpr Word add(Word a, Word b) {
    CYCLOTOME_RETURN_FROM_PTX(a, "add.cc.u32 %0, %0, %1;", "addc.cc.u32 %0, %0, %1;",
                              "+r"(a) : "r"(b))
    Word const partial = a + b;
    Word const sum = partial + carry_;
    carry_ = static_cast<Word>(partial < a) + static_cast<Word>(sum < partial);
    return sum;
  }

  CYCLOTOME_INLINE constexpr Word subtract(Word a, Word b) {
    CYCLOTOME_RETURN_FROM_PTX(a, "sub.cc.u32 %0, %0, %1;", "subc.cc.u32 %0, %0, %1;",
                              "+r"(a) : "r"(b))
    Word const partial = a - b;
    Word const difference = partial - carry_;
    carry_ = static_cast<Word>(a < b) + static_cast<Word>(partial < carry_);
    return difference;
  }

  /// Adds a * b to two words. The pair of instructions compiles to one wide multiply-add.
  CYCLOTOME_INLINE constexpr void multiply_add(Word a, Word b, Word& low, Word& high) {
    CYCLOTOME_RETURN_FROM_PTX(void(),
                              "mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;",
                              "madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;",
                              "+&r"(low), "+r"(high) : "r"(a), "r"(b))
    auto const product = DoubleWord<Word>{a} * b;
    low = add(low, static_cast<Word>(product));
    high = add(high, static_cast<Word>(product >> kWordBits<Word>));
  }

 private:
  Word carry_ = 0;
  [[maybe_unused]] bool started_ = false;
};

}  // namespace cyclotome::field

#undef CYCLOTOME_RETURN_FROM_PTX
