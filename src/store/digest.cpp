#include "store/digest.hpp"

#include <fmt/ranges.h>

#include <array>
#include <stdexcept>

namespace cyclotome::store {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (EVP_DigestInit(context_.get(), EVP_sha256()) != 1)
    throw std::runtime_error("OpenSSL has no SHA-256");
}

Sha256& Sha256::add(std::span<std::byte const> bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  return *this;
}

Sha256& Sha256::add_text(std::string_view text) {
  return add(std::as_bytes(std::span(text))).add(std::array{std::byte{0}});
}

std::string Sha256::hex() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(context_.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace cyclotome::store
