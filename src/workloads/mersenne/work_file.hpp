// A GIMPS work file, as orders.
#pragma once

#include "workloads/mersenne/settings.hpp"

namespace cyclotome::workloads::mersenne_job {

/// The file's lines with their endings, which joined give its bytes. Throws InputError.
std::vector<std::string> lines_of_file(std::filesystem::path const& path);

/// Fills in the exponents, line orders and bad lines from `settings.work_file`.
void read_work_file(Settings& settings);

/// The residue in a certification's file, and the file's digest. Throws gimps::BadLine.
std::pair<mpz_class, std::string> read_cert_file(std::filesystem::path const& path, u32 exponent);

}  // namespace cyclotome::workloads::mersenne_job
