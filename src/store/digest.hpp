#pragma once

#include <openssl/evp.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace cyclotome::store {

class Sha256 {
 public:
  Sha256();

  Sha256& add(std::span<std::byte const> bytes);
  /// Ends the text with a zero byte, so that no two lists of texts run together alike.
  Sha256& add_text(std::string_view text);
  /// Ends the digest.
  std::string hex();

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_;
};

}  // namespace cyclotome::store
