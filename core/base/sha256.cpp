#include "core/base/sha256.h"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <array>
#include <stdexcept>

namespace kshelf {

std::string sha256(std::string_view bytes) {
    // Worker threads can outlive the clean-up that OpenSSL would otherwise run at exit.
    // The host's openssl.cnf may be written for another OpenSSL than the one that the tarball has linked in.
    static const bool ready = OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT | OPENSSL_INIT_NO_LOAD_CONFIG, nullptr) == 1;
    std::array<unsigned char, 32> digest{};
    if (!ready || EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1)
        throw std::runtime_error("OpenSSL cannot compute SHA-256");
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const unsigned char byte : digest)
        hex += {digits[byte / 16], digits[byte % 16]};
    return hex;
}

} // namespace kshelf
