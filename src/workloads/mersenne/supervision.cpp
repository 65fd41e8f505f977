#include "workloads/mersenne/supervision.hpp"

#include <fmt/format.h>

#include "cluster/log.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

constexpr std::string_view kIntegerPrefix = "integer.";
constexpr std::string_view kResiduePrefix = "residue.";

}  // namespace

Supervision::Supervision(cluster::Piece& piece, u32 exponent,
                         std::function<bool()> const& must_stop,
                         mersenne::SquarerMaker const& new_squarer)
    : piece_(piece) {
  context_.new_squarer = new_squarer;
  for (auto& [name, number] : piece.saved().value_or(store::Checkpoint{})) {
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
    piece_.report(fraction);
    bool const stops = must_stop();
    if (stops || piece_.save_due()) save(capture());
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
  piece_.save(std::move(checkpoint));
}

}  // namespace cyclotome::workloads::mersenne_job
