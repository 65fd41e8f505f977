#include "workloads/workload.hpp"

#include <fmt/format.h>

#include "deck/input_error.hpp"
#include "workloads/kzg/job.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/modexp/job.hpp"
#include "workloads/ntt/job.hpp"

namespace cyclotome::workloads {

void Setting::refuse_change(std::string_view difference) const {
  throw deck::InputError(
      fmt::format("{} holds finished work that this would alter: {}. It is left as it is; undo the "
                  "change, or name another output folder",
                  output.string(), difference));
}

std::vector<Workload> const& all() {
  static std::vector<Workload> const kWorkloads{mersenne_job::workload(), kzg_job::workload(),
                                                ntt_job::workload(), modexp_job::workload()};
  return kWorkloads;
}

Workload const& named(std::string_view name) {
  auto const workload = std::ranges::find(all(), name, &Workload::name);
  if (workload == all().end())
    throw deck::InputError("this version has no job named " + std::string(name));
  return *workload;
}

}  // namespace cyclotome::workloads
