#pragma once

#include "cyclotome/mersenne/pm1.hpp"
#include "mersenne/session.hpp"

namespace cyclotome::mersenne {

/// Multiplies, into the state's "second.product", a term for every prime r in the second stage's
/// range that vanishes modulo q if x^r = 1 does. Gives up at a pause if `is_needless` says so.
void run_second_stage(Session& session, Pm1Request const& request, Residue const& x,
                      std::function<bool()> const& is_needless);

}  // namespace cyclotome::mersenne
