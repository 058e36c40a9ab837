#include "core/base/digest.hpp"

#include <array>
#include <memory>
#include <stdexcept>

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "core/base/cancel.hpp"

namespace fitscope {

Result<std::string> sha256Of(const std::string& path, const FileStamp& stamp,
                             const std::stop_token& stop) {
    Result<std::ifstream> stream = openFile(path);
    if (!stream) {
        return errorOf(stream);
    }
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(),
                                                                       EVP_MD_CTX_free);
    if (!hash || EVP_DigestInit(hash.get(), EVP_sha256()) != 1) {
        throw std::runtime_error("OpenSSL has no SHA-256");
    }
    std::string chunk(kMiB, '\0');
    Bytes hashed = 0;
    while (stream->read(chunk.data(), std::ssize(chunk)) || stream->gcount() > 0) {
        throwIfStopped(stop);
        EVP_DigestUpdate(hash.get(), chunk.data(), stream->gcount());
        hashed += stream->gcount();
    }
    if (hashed != stamp.size || stampOf(path) != stamp) {
        return changedSinceOpened(path);
    }
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    EVP_DigestFinal(hash.get(), digest.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace fitscope
