#include "simulator/device/path_signatures.hpp"

#include <warplab/random.hpp>

namespace warplab::sim {

PathSignature signature_of(const Block& block) {
  const Launch& launch = *block.launch;
  PathSignature signature{
      scramble(launch.block.x + (uint64_t{launch.block.y} << 16) + (launch.block.count() << 32)),
      launch.block.count()};
  for (const uint64_t count : block.kernel_edge_counts()) {
    signature.hash = signature.hash * 0x9e37'79b9'7f4a'7c15 + std::bit_width(count);
    signature.work += count;
  }
  return signature;
}

KnownPaths::Novelty KnownPaths::novelty_of(const Block& block,
                                           const PathSignature& signature) const {
  if (hashes_.empty()) return Novelty::kGreat;
  const std::span<const uint64_t> counts = block.kernel_edge_counts();
  bool is_heavier = false;
  for (size_t edge = 0; edge < counts.size(); ++edge) {
    if (counts[edge] <= most_[edge]) continue;
    if (counts[edge] >= 2 * most_[edge]) return Novelty::kGreat;
    is_heavier = true;
  }
  return is_heavier || !hashes_.contains(signature.hash) ? Novelty::kSlight : Novelty::kNone;
}

void KnownPaths::add(const Block& block, const PathSignature& signature) {
  const std::span<const uint64_t> counts = block.kernel_edge_counts();
  hashes_.insert(signature.hash);
  most_.resize(counts.size());
  for (size_t edge = 0; edge < counts.size(); ++edge)
    most_[edge] = std::max(most_[edge], counts[edge]);
}

}  // namespace warplab::sim
