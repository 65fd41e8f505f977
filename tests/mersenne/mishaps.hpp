// What befalls a long computation: faulty hardware, and being stopped.
#pragma once

#include "cyclotome/mersenne/context.hpp"

namespace cyclotome::test {

/// Damages a residue after those of its operations that `strikes` picks by number.
class FaultySquarer final : public mersenne::Squarer {
 public:
  using Register = mersenne::Register;
  using Operand = mersenne::Operand;

  FaultySquarer(std::unique_ptr<Squarer> sound, std::function<bool(int)> strikes, bool wipes)
      : sound_(std::move(sound)), strikes_(std::move(strikes)), wipes_(wipes) {}

  [[nodiscard]] mersenne::Transform transform() const override { return sound_->transform(); }
  [[nodiscard]] int length() const override { return sound_->length(); }
  [[nodiscard]] u64 stride() const override { return sound_->stride(); }
  void settle() override { sound_->settle(); }
  double margin_so_far() override { return sound_->margin_so_far(); }
  void prepare(Operand target, Register source) override { sound_->prepare(target, source); }

  mersenne::Residue fetch(Register source) override {
    mpz_class const value = sound_->store(source);
    return mersenne::as_residue(strikes_(operations_++) ? damaged(value) : value);
  }
  std::function<void(Register)> stage(mpz_class const& value) override {
    return [this, value](Register target) {
      sound_->load(target, value);
      perhaps_damage(target);
    };
  }
  void copy(Register target, Register source) override {
    sound_->copy(target, source);
    perhaps_damage(target);
  }
  void square(Register x, mersenne::Coda const& coda) override {
    sound_->square(x, coda);
    perhaps_damage(x);
  }
  void multiply(Register x, Operand y, std::optional<Operand> z) override {
    sound_->multiply(x, y, z);
    perhaps_damage(x);
  }

 private:
  [[nodiscard]] mpz_class damaged(mpz_class const& value) const {
    return wipes_ ? mpz_class(0) : value ^ (mpz_class(1) << 50);
  }
  void perhaps_damage(Register x) {
    if (strikes_(operations_++)) sound_->load(x, damaged(sound_->store(x)));
  }

  std::unique_ptr<Squarer> sound_;
  std::function<bool(int)> strikes_;
  bool wipes_;
  int operations_ = 0;
};

inline mersenne::Context faulty(std::function<bool(int)> const& strikes, u64 stretch,
                                bool wipes = false) {
  mersenne::Context context;
  context.stretch = stretch;
  context.new_squarer = [=](u32 exponent, mersenne::Transform transform, int longer_than) {
    return std::make_unique<FaultySquarer>(make_squarer(exponent, transform, longer_than), strikes,
                                           wipes);
  };
  return context;
}

/// Counts a squarer's operations, none of which costs much more than a squaring.
inline mersenne::Context counting(double& operations) {
  return faulty([&](int /*number*/) { return ++operations < 0; }, mersenne::Context().stretch);
}

/// Runs `computation(context)` to its end, but stops it and starts it again from its state at each
/// pause that has got further. Pauses come every `stride` products.
template <class Computation>
auto stopping_at_every_pause(u64 stride, Computation const& computation) {
  struct Stopped {};
  mersenne::Context context;
  context.stride = stride;
  mersenne::State saved;
  context.on_pause = [&](double /*fraction*/, mersenne::Context::Capture const& capture) {
    saved = capture();
    if (saved.integers != context.resume.integers) throw Stopped{};
  };
  for (;; context.resume = saved) {
    try {
      return computation(context);
    } catch (Stopped const&) {
      continue;
    }
  }
}

}  // namespace cyclotome::test
