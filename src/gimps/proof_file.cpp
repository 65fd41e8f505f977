#include "gimps/proof_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <fstream>
#include <sstream>
#include <utility>

#include "gimps/assignment.hpp"

namespace cyclotome::gimps {
namespace {

[[noreturn]] void fail_to(char const* verb, std::filesystem::path const& path) {
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("cannot {} {}", verb, path.string()));
}

/// Bounded, since the file may be anything.
std::string header_line(std::istream& in) {
  std::array<char, 1 << 16> line{};
  in.getline(line.data(), line.size());
  return line.data();
}

mpz_class header_number(std::string const& text, std::string const& prefix) {
  if (!text.starts_with(prefix) || text.size() == prefix.size() ||
      text.find_first_not_of("0123456789", prefix.size()) != std::string::npos) {
    throw std::runtime_error(fmt::format("its header has {:?} where {} and a number belong",
                                         text.substr(0, 40), prefix));
  }
  return mpz_class(text.substr(prefix.size()), 10);
}

/// Gives the power.
int read_header(std::istream& in, ProofFile& file) {
  if (header_line(in) != "PRP PROOF") throw std::runtime_error("it is no PRP proof");
  mpz_class const version = header_number(header_line(in), "VERSION=");
  mpz_class const hash_size = header_number(header_line(in), "HASHSIZE=");
  mpz_class const power = header_number(header_line(in), "POWER=");
  std::string line = header_line(in);
  mpz_class base = 3;
  if (line.starts_with("BASE="))
    base = header_number(std::exchange(line, header_line(in)), "BASE=");
  if (version != 2 || hash_size != 64 || power < 1 || power > mersenne::kMaxProofPower || base != 3)
    throw std::runtime_error("only version 2, hash size 64, base 3 and powers 1 to 15 are read");

  std::istringstream parts(line);
  std::getline(parts, line, '/');
  mpz_class const exponent = header_number(line, "NUMBER=M");
  if (exponent < 3 || exponent > mersenne::kMaxTestExponent ||
      mpz_probab_prime_p(exponent.get_mpz_t(), 1) == 0) {
    throw std::runtime_error(
        fmt::format("its exponent must be a prime from 3 to {}", mersenne::kMaxTestExponent));
  }
  file.proof.exponent = exponent.get_ui();
  while (std::getline(parts, line, '/'))
    file.known_factors.push_back(header_number("/" + line, "/"));
  std::string const fault = fault_in_known_factors(file.known_factors, file.proof.exponent);
  if (!fault.empty()) throw std::runtime_error(fault);
  return static_cast<int>(power.get_si());
}

}  // namespace

std::string proof_name(u32 exponent, int power) {
  return fmt::format("{}-{}.proof", exponent, power);
}

void write_proof(ProofFile const& file, std::filesystem::path const& path) {
  mersenne::Proof const& proof = file.proof;
  std::ofstream out(path, std::ios::binary);
  out << fmt::format("PRP PROOF\nVERSION=2\nHASHSIZE=64\nPOWER={}\nNUMBER=M{}", proof.power(),
                     proof.exponent);
  for (mpz_class const& factor : file.known_factors) out << '/' << factor.get_str();
  out << '\n' << mersenne::to_bytes(proof.last.get(), proof.exponent);
  for (mersenne::Residue const& middle : proof.middles)
    out << mersenne::to_bytes(middle.get(), proof.exponent);
  out.close();
  if (!out) fail_to("write", path);
}

ProofFile read_proof(std::filesystem::path const& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) fail_to("read", path);
  ProofFile file{};
  int const power = read_header(in, file);
  std::string bytes(mersenne::residue_size(file.proof.exponent), '\0');
  std::uintmax_t const size = in.tellg() + static_cast<std::streamoff>((power + 1) * bytes.size());
  if (std::uintmax_t const actual = std::filesystem::file_size(path); actual != size)
    throw std::runtime_error(
        fmt::format("it has {} bytes, and its header calls for {}", actual, size));
  auto const next = [&] {
    if (!in.read(bytes.data(), bytes.size())) fail_to("read", path);
    return mersenne::as_residue(mersenne::from_bytes(bytes));
  };
  file.proof.last = next();
  while (file.proof.power() < power) file.proof.middles.push_back(next());
  return file;
}

std::string md5_of(std::filesystem::path const& path) {
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> const md5(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (EVP_DigestInit(md5.get(), EVP_md5()) != 1) throw std::runtime_error("OpenSSL has no MD5");
  std::ifstream in(path, std::ios::binary);
  for (std::array<char, 1 << 16> block{}; in;)
    EVP_DigestUpdate(md5.get(), block.data(), in.read(block.data(), block.size()).gcount());
  if (!in.eof()) fail_to("read", path);
  std::array<unsigned char, 16> digest{};
  EVP_DigestFinal(md5.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace cyclotome::gimps
