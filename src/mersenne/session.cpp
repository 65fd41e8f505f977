#include "mersenne/session.hpp"

namespace cyclotome::mersenne {

Session::Session(u32 exponent, Transform transform, Context const& context)
    : state(context.resume), exponent_(exponent), transform_(transform), context_(context) {
  open(0);
}

void Session::open(int longer_than) {
  squarer_.reset();
  squarer_ = context_.new_squarer(exponent_, transform_, longer_than);
  stride_ = context_.stride.value_or(squarer_->stride());
}

void Session::lengthen() {
  int const length = squarer_->length();
  open(length);
  ++state.integers["errors.margin"];
  context_.on_warning(std::to_string(length) + " words ran out of margin; rolling back, with " +
                      std::to_string(squarer_->length()));
}

Account Session::account() const {
  auto const count = [&](char const* name) { return static_cast<int>(integer(name)); };
  return {squarer_->transform(),
          squarer_->length(),
          {count("errors.gerbicz"), count("errors.jacobi"), count("errors.margin")}};
}

u64 Session::integer(std::string const& name) const {
  auto const found = state.integers.find(name);
  return found == state.integers.end() ? 0 : found->second;
}

void Session::forget(std::string const& prefix) {
  auto const matches = [&](auto const& entry) { return entry.first.starts_with(prefix); };
  std::erase_if(state.integers, matches);
  std::erase_if(state.residues, matches);
}

void Session::commit(Live const& live) {
  State next = state;
  live(next);
  if (!squarer_->within_margin()) throw OutOfMargin{};
  state = std::move(next);
}

void Session::pause(double fraction, Live const& live) {
  products_ = 0;
  if (squarer_->margin_so_far() > kMarginLimit) throw OutOfMargin{};
  context_.on_pause(part_.first + fraction * (part_.second - part_.first), [&] {
    if (live) commit(live);
    return state;
  });
}

}  // namespace cyclotome::mersenne
