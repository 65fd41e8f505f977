// A trusted setup, as c-kzg's text or the specification's JSON.
#pragma once

#include <string>

#include "cyclotome/kzg/types.hpp"

namespace cyclotome::workloads::kzg_job {

/// Throws std::invalid_argument with the cause, if the file is cut or malformed.
kzg::SetupPoints parse_setup(std::string const& text);

/// Of the points as c-kzg's own file has them, so that mainnet's digest is that file's.
std::string digest_of(kzg::SetupPoints const& points);

/// How the points differ from mainnet's, or nothing if they do not.
std::string difference_from_mainnet(kzg::SetupPoints const& points);

}  // namespace cyclotome::workloads::kzg_job
