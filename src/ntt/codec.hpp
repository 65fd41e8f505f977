// Between elements as files hold them and as plans take them.
#pragma once

#include "cyclotome/curve/batch.hpp"
#include "cyclotome/device/for_each.hpp"
#include "ntt/fields.hpp"

namespace cyclotome::ntt {

template <class Element>
struct Codec;

template <>
struct Codec<u32> {
  using Stored = u64;
  static CYCLOTOME_INLINE u32 decoded(u64 stored) { return static_cast<u32>(stored); }
  static CYCLOTOME_INLINE u64 encoded(u32 element) { return element; }
};

template <>
struct Codec<curve::Fr> {
  using Stored = curve::Fr::Value;
  static CYCLOTOME_INLINE curve::Fr decoded(Stored const& stored) { return curve::Fr::of(stored); }
  static CYCLOTOME_INLINE Stored encoded(curve::Fr const& element) { return element.plain(); }
};

/// Holds the decoded rows, where they differ from the stored ones.
template <class Element>
class Decoded {
 public:
  static constexpr bool kIsStored = std::is_same_v<Element, u64> || std::is_same_v<Element, u128>;

  /// Throws curve::BadPoint.
  device::Array<Element> decode(device::Space const& space,
                                device::Array<std::uint8_t> const& bytes) {
    if constexpr (kIsStored) {
      return as<Element>(bytes);
    } else if constexpr (kIsPoint<Element>) {
      rows_ = curve::to_jacobian(space, curve::decompress(space, as<curve::PointBytes>(bytes)));
      return rows_;
    } else {
      auto const stored = as<typename Codec<Element>::Stored>(bytes);
      Element* const rows = device::at_least(space, rows_, "cyclotome::ntt::rows", stored.size());
      device::for_each("cyclotome::ntt::decode", space, stored.size(),
                       Convert<true>{stored.data(), rows});
      return device::Array<Element>(rows, stored.size());
    }
  }

  /// Writes the rows that `decode` last gave.
  void encode(device::Space const& space, device::Array<std::uint8_t> const& bytes) const {
    if constexpr (kIsPoint<Element>) {
      auto const encoded = curve::compress(space, curve::normalized(space, rows_));
      device::copy(space, as<curve::PointBytes>(bytes).data(), encoded.data(), encoded.size());
      space.fence();
    } else if constexpr (!kIsStored) {
      auto const stored = as<typename Codec<Element>::Stored>(bytes);
      device::for_each("cyclotome::ntt::encode", space, stored.size(),
                       Convert<false>{stored.data(), rows_.data()});
    }
  }

  template <bool Decodes>
  struct Convert {
    Codec<Element>::Stored* stored;
    Element* rows;

    CYCLOTOME_INLINE void operator()(i64 i) const {
      if constexpr (Decodes) {
        rows[i] = Codec<Element>::decoded(stored[i]);
      } else {
        stored[i] = Codec<Element>::encoded(rows[i]);
      }
    }
  };

 private:
  template <class T>
  static device::Array<T> as(device::Array<std::uint8_t> const& bytes) {
    return device::Array<T>(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T));
  }

  device::Array<Element> rows_;
};

}  // namespace cyclotome::ntt
