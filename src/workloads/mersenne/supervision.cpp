#include "workloads/mersenne/supervision.hpp"

#include <fmt/format.h>

#include "cluster/log.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

constexpr std::string_view kIntegerPrefix = "integer.";
constexpr std::string_view kResiduePrefix = "residue.";

}  // namespace

Supervision::Supervision(cluster::Overseer& overseer, u32 exponent, bool saves, std::size_t index,
                         std::size_t count)
    : overseer_(overseer) {
  std::optional<store::Checkpoint> saved = saves ? overseer.saved() : std::nullopt;
  for (auto& [name, number] : std::move(saved).value_or(store::Checkpoint{})) {
    if (name.starts_with(kIntegerPrefix)) {
      context_.resume.integers[name.substr(kIntegerPrefix.size())] = number.get_ui();
    } else if (name.starts_with(kResiduePrefix)) {
      context_.resume.residues[name.substr(kResiduePrefix.size())] =
          mersenne::as_residue(std::move(number));
    } else if (name == "milliseconds") {
      start_ -= std::chrono::milliseconds(number.get_ui());
    }
  }
  context_.on_warning = [exponent](std::string const& text) {
    cluster::log_warning(fmt::format("M{}: {}", exponent, text));
  };
  context_.on_pause = [=, this](double fraction, mersenne::Context::Capture const& capture) {
    overseer_.report((static_cast<double>(index) + fraction) / static_cast<double>(count));
    bool const stops = overseer_.must_stop();
    if (saves && (stops || overseer_.save_due())) save(capture());
    if (stops) throw Stopped{};
  };
}

double Supervision::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Supervision::save(mersenne::State const& state) {
  store::Checkpoint checkpoint{{"milliseconds", static_cast<u64>(1000 * seconds())}};
  for (auto const& [name, value] : state.integers)
    checkpoint[std::string(kIntegerPrefix) + name] = value;
  for (auto const& [name, residue] : state.residues)
    checkpoint[std::string(kResiduePrefix) + name] = residue.get();
  before_saving();
  overseer_.save(std::move(checkpoint));
}

}  // namespace cyclotome::workloads::mersenne_job
