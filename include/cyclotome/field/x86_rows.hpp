// A row of a product in x86's two carry flags, which no compiler uses by itself. Its portable twin
// is RowSum's own loop.
#pragma once

#include "cyclotome/field/integers.hpp"

namespace cyclotome::field {

/// Adds a * digit to Count + 1 words, out of which nothing may carry.
template <int Count>
void add_whole_row(u64 const (&a)[Count], u64 digit, u64* sum);

#if defined(__ADX__) && defined(__BMI2__) && defined(__OPTIMIZE__) && !defined(__CUDACC__)

template <int Count>
inline constexpr bool kHasRowInstructions = Count == 4 || Count == 6;

#define CYCLOTOME_PRODUCT(j, next) \
  "mulx 8*" #j "(%[a]), %[low], %[high]; adcx %[low], %" #j "; adox %[high], %" #next ";"
#define CYCLOTOME_FOUR_PRODUCTS                                                                   \
  "xor %k[low], %k[low];" CYCLOTOME_PRODUCT(0, 1) CYCLOTOME_PRODUCT(1, 2) CYCLOTOME_PRODUCT(2, 3) \
      CYCLOTOME_PRODUCT(3, 4)

template <int Count>
// NOLINTNEXTLINE(readability-non-const-parameter): the instructions write it
inline void add_whole_row(u64 const (&a)[Count], u64 digit, u64* sum) {
  u64 low = 0;
  u64 high = 0;
  if constexpr (Count == 4) {
    asm(CYCLOTOME_FOUR_PRODUCTS "adc $0, %4"
        : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2]), "+&r"(sum[3]),
          "+&r"(sum[4]), [low] "=&r"(low), [high] "=&r"(high)
        : [a] "r"(a), "m"(a), "d"(digit)
        : "cc");
  } else {
    asm(CYCLOTOME_FOUR_PRODUCTS CYCLOTOME_PRODUCT(4, 5) CYCLOTOME_PRODUCT(5, 6) "adc $0, %6"
        : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2]), "+&r"(sum[3]), "+&r"(sum[4]), "+&r"(sum[5]),
          "+&r"(sum[6]), [low] "=&r"(low), [high] "=&r"(high)
        : [a] "r"(a), "m"(a), "d"(digit)
        : "cc");
  }
}

#undef CYCLOTOME_PRODUCT
#undef CYCLOTOME_FOUR_PRODUCTS
#else

template <int Count>
inline constexpr bool kHasRowInstructions = false;

#endif

}  // namespace cyclotome::field
