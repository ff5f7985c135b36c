#include "base/hash.hpp"

#include <fmt/core.h>
#include <nettle/sha2.h>
#include <nettle/version.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include <warplab/random.hpp>

namespace warplab {

std::string sha256(std::string_view bytes) {
  sha256_ctx context;
  sha256_init(&context);
  sha256_update(&context, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  std::array<uint8_t, SHA256_DIGEST_SIZE> hash;
#if NETTLE_VERSION_MAJOR >= 4
  sha256_digest(&context, hash.data());
#else
  sha256_digest(&context, hash.size(), hash.data());
#endif
  std::string text;
  for (const uint8_t byte : hash) text += fmt::format("{:02x}", byte);
  return text;
}

std::string fingerprint(std::string_view bytes) {
  uint64_t hash = bytes.size();
  for (size_t i = 0; i < bytes.size(); i += sizeof hash) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data() + i, std::min(sizeof word, bytes.size() - i));
    hash = scramble(hash ^ word) + 1;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace warplab
