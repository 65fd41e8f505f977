#include "cyclotome/ntt/fft.hpp"

#include <bit>
#include <stdexcept>

#include "cyclotome/device/for_each.hpp"

namespace cyclotome::ntt {
namespace {

using curve::Fr;
using device::Array;

/// Cooley and Tukey's butterflies if the twiddle comes first, else Gentleman and Sande's.
template <class Element, class Twiddle, bool TwiddleFirst>
struct Butterflies {
  Array<Element> elements;
  Twiddle const* twiddles;
  i64 rows;
  int log_length;
  int half_log;  ///< a butterfly's two elements are 2^half_log apart

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    // Neighbouring threads take neighbouring scalars, for the memory's sake, but the same butterfly
    // of different rows of points, so that they follow one chain of additions.
    i64 const butterfly =
        std::is_same_v<Element, Fr> ? thread : (thread % rows << (log_length - 1)) + thread / rows;
    i64 const offset = butterfly & ((i64{1} << half_log) - 1);
    Element& low = elements(2 * butterfly - offset);
    Element& high = elements(2 * butterfly - offset + (i64{1} << half_log));
    auto const twiddle_high = [&] {
      if (offset != 0) high = high * twiddles[offset << (log_length - 1 - half_log)];
    };
    if constexpr (TwiddleFirst) twiddle_high();
    Element const sum = low + high;
    high = low - high;
    low = sum;
    if constexpr (!TwiddleFirst) twiddle_high();
  }
};

template <class Element, class Twiddle>
struct Scale {
  Array<Element> elements;
  Twiddle factor;
  CYCLOTOME_INLINE void operator()(i64 i) const { elements(i) = elements(i) * factor; }
};

template <class Element>
struct BitReverse {
  Array<Element> elements;
  int log_length;

  CYCLOTOME_INLINE void operator()(i64 i) const {
    i64 partner = i >> log_length;
    for (int bit = 0; bit < log_length; ++bit) partner = partner << 1 | (i >> bit & 1);
    if (partner <= i) return;
    Element const held = elements(i);
    elements(i) = elements(partner);
    elements(partner) = held;
  }
};

}  // namespace

template <class Element>
Fft<Element>::Fft(device::Space const& space, int length, Fr const& root)
    : space_(space),
      log_length_(std::countr_zero(static_cast<u32>(length))),
      reciprocal_(Fr::of(length).inverse()) {
  if (length < 1 || !std::has_single_bit(static_cast<u32>(length)))
    throw std::invalid_argument("a transform's length must be a power of two");
  if (length == 1 ? !(root == Fr::one()) : !(root.power(Fr::Value::of(length / 2)) == -Fr::one())) {
    throw std::invalid_argument("the root of unity's order is not the transform's length");
  }
  std::vector<Twiddle> twiddles;
  twiddles.reserve(length);
  for (Fr const& step : {root, root.inverse()}) {
    Fr power = Fr::one();
    for (int k = 0; k < length / 2; ++k, power = power * step) twiddles.emplace_back(power);
  }
  twiddles_ = device::copy_of("cyclotome::ntt::twiddles", space_, twiddles);
}

template <class Element>
i64 Fft<Element>::count(Rows const& rows) const {
  if (rows.size() >> log_length_ << log_length_ != rows.size())
    throw std::invalid_argument("the array does not hold whole rows");
  return static_cast<i64>(rows.size() >> log_length_);
}

template <class Element>
template <bool TwiddleFirst>
void Fft<Element>::stage(Direction direction, Rows const& rows, int half_log) const {
  Twiddle const* const twiddles =
      twiddles_.data() + (direction == Direction::forward ? 0 : twiddles_.size() / 2);
  device::for_each("cyclotome::ntt::butterflies", space_, rows.size() / 2,
                   Butterflies<Element, Twiddle, TwiddleFirst>{rows, twiddles, count(rows),
                                                               log_length_, half_log});
}

template <class Element>
void Fft<Element>::to_bit_reversed(Direction direction, Rows const& rows) const {
  for (int half_log = log_length_ - 1; half_log >= 0; --half_log)
    stage<false>(direction, rows, half_log);
}

template <class Element>
void Fft<Element>::from_bit_reversed(Direction direction, Rows const& rows) const {
  for (int half_log = 0; half_log < log_length_; ++half_log) stage<true>(direction, rows, half_log);
}

template <class Element>
void Fft<Element>::bit_reverse(Rows const& rows) const {
  device::for_each("cyclotome::ntt::bit_reverse", space_, count(rows) << log_length_,
                   BitReverse<Element>{rows, log_length_});
}

template <class Element>
void Fft<Element>::forward(Rows const& rows) const {
  to_bit_reversed(Direction::forward, rows);
  bit_reverse(rows);
}

template <class Element>
void Fft<Element>::inverse(Rows const& rows) const {
  to_bit_reversed(Direction::inverse, rows);
  bit_reverse(rows);
  device::for_each("cyclotome::ntt::scale", space_, rows.size(),
                   Scale<Element, Twiddle>{rows, reciprocal_});
}

template class Fft<Fr>;
template class Fft<curve::G1>;

}  // namespace cyclotome::ntt
