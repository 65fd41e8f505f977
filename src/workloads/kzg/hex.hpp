// Nearly every file of this job reads or writes hex.
#pragma once

#include "deck/hex.hpp"

namespace cyclotome::workloads::kzg_job {

// NOLINTBEGIN(misc-unused-using-decls): for those that include this
using deck::bytes_of;
using deck::from_hex;
using deck::to_hex;
using deck::without_0x;
// NOLINTEND(misc-unused-using-decls)

}  // namespace cyclotome::workloads::kzg_job
