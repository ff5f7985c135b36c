// The contents of a case's buffers, and the verdict on what a call leaves in them.
#pragma once

#include <array>
#include <span>

#include <warplab/call.hpp>

#include "base/finding.hpp"
#include "base/pages.hpp"
#include "course/problem.hpp"

namespace warplab {

using BufferViews = std::vector<std::span<const std::byte>>;

struct WrongResult {
  Finding finding;
  std::string suggestion = {};  // from problem::Verdict::suggest
};

// Holds the buffers of one case at a time. Reuse it for the next case, since fresh memory is slow
// to get.
class CaseData {
 public:
  explicit CaseData(const Problem& problem) : problem_(problem) {}

  // Fills the inputs. The other buffers hold whatever an earlier case left in them. Returns false
  // if the case's patterns give values that the lab does not allow.
  bool prepare(const Case& test, uint64_t seed) { return fill(test, seed, false); }

  // Like `prepare`, for a run whose results are not judged. Only the start of a repeatable input is
  // filled, so it takes almost no time or memory.
  void prepare_for_estimate(const Case& test) { fill(test, 0, true); }

  // For a call whose kernels are not run. It fills nothing.
  void prepare_sizes(const Case& test);

  void poison_outputs() const;  // and scratch buffers

  // Says what the inputs hold, as far as they are short or follow a pattern.
  std::string inputs_in_words() const;

  const Case& test() const { return test_; }
  const std::vector<Buffer>& buffers() const { return buffers_; }

  // Returns the memory of a buffer, which a call may use in place.
  std::span<std::byte> bytes(size_t index) const {
    return {memory_[index].data(), buffers_[index].bytes};
  }

  // Returns an input, or an in-out buffer as it was before the call.
  std::span<const std::byte> filled_bytes(size_t index) const;

  // Returns the Call that the harness gets for this case, with its buffers left null.
  Call call() const;

  // Takes each buffer as the call left it. Returns nothing if the inputs are unchanged and the lab
  // finds the outputs right.
  std::optional<WrongResult> judge(const BufferViews& after) const;

 private:
  bool fill(const Case& test, uint64_t seed, bool for_estimate);
  Finding report_changed_input(size_t index, std::span<const std::byte> after) const;

  const Problem& problem_;
  Case test_;
  uint64_t seed_ = 0;
  std::vector<Buffer> buffers_;
  std::array<Pages, kMaxBuffers> memory_;
  std::array<size_t, kMaxBuffers> hashes_ = {};                // of the inputs
  std::array<std::vector<std::byte>, kMaxBuffers> originals_;  // of the in-out buffers
};

}  // namespace warplab
