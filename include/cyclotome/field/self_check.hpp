// Holds the device's field arithmetic, PTX included, against GMP.
#pragma once

namespace cyclotome::field {

/// How many results differ from GMP's, over all pairs of edge and random values, for moduli of
/// every size in widths of 64, 96 and 128 bits.
int montgomery_mismatches();

}  // namespace cyclotome::field
