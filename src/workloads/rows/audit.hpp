// Whether an earlier run's finished rows are what today's deck and input would give.
#pragma once

#include "workloads/rows/job.hpp"

namespace cyclotome::workloads::rows {

/// Gives the rows that need not be done again, or throws InputError with the difference. Only
/// sources that have changed are read. A skipped row that has changed is reopened.
Ledger audit(Plan const& plan, Setting const& setting);

store::Table recipe_table(Plan const& plan);

}  // namespace cyclotome::workloads::rows
