// What a rank needs to take powers.
#pragma once

#include "workloads/modexp/cases.hpp"
#include "workloads/rows/batch.hpp"

namespace cyclotome::workloads::modexp_job {

struct Settings {
  CaseSource source;
  modexp::Form form = modexp::Form::standard;
  std::size_t limbs = 1;  ///< of the widest modulus
  bool checks_output = true;
  double device_bytes = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, source, form, limbs, checks_output, device_bytes)

rows::Reader make_reader(nlohmann::json const& settings);

}  // namespace cyclotome::workloads::modexp_job
