#include "gpu/harness_process.hpp"

#include <sys/mman.h>

#include <cmath>
#include <cstring>

#include "finding/sections.hpp"
#include "system/descriptor.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

using gpu_protocol::Reply;
using gpu_protocol::Request;
using gpu_protocol::Verb;

constexpr uint64_t kAlignment = 4096;

bool is_shared(Role role) { return role == Role::kInput || role == Role::kOutput; }

Request lay_out(const Case& test, const std::vector<Buffer>& buffers) {
  Request request{
      .verb = Verb::kPrepare, .n = test.n, .values = test.values, .poison = kPoisonWord};
  for (size_t i = 0; i < buffers.size(); ++i) {
    const uint64_t bytes = buffers[i].count * kElementBytes;
    request.buffers[i] = {buffers[i].role, bytes, request.file_bytes};
    if (is_shared(buffers[i].role)) request.file_bytes += (bytes / kAlignment + 1) * kAlignment;
  }
  return request;
}

std::shared_ptr<std::byte> map(const Descriptor& file, size_t bytes) {
  void* memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file.get(), 0);
  if (memory == MAP_FAILED) throw system_fault("cannot map memory for a full-size case");
  return {static_cast<std::byte*>(memory), [bytes](std::byte* start) { munmap(start, bytes); }};
}

// Gives the runtime's error the kind that the simulator would give it.
void restate_as_runtime_error(Finding& finding, const std::string& error) {
  const auto mentions = [&](const char* words) { return error.find(words) != std::string::npos; };
  finding.kind = Kind::kCrash;
  finding.message = "the GPU reported an error: " + error;
  finding.explanation = "";
  finding.see = {};
  if (mentions("illegal memory access")) {
    finding.kind = Kind::kOutOfBounds;
    finding.explanation = "If small cases pass, look for an index that overflows at full size.";
    finding.see = sections::kBounds;
  } else if (mentions("misaligned")) {
    finding.kind = Kind::kMisaligned;
  } else if (mentions("invalid configuration") || mentions("too many resources")) {
    finding.kind = Kind::kInvalidLaunch;
    finding.see = sections::kLaunches;
  }
}

bool is_a_time(double seconds) { return std::isfinite(seconds) && seconds >= 0; }

}  // namespace

// AMD's runtime compiles some kernels of its own as it starts, in TMPDIR.
HarnessProcess::HarnessProcess(const fs::path& program, const ProcessLimits& limits)
    : limits_(limits),
      process_({.arguments = {fs::absolute(program)},
                .folder = folder_.path(),
                .role = Command::kGpuHost,
                .limits = limits,
                .has_channel = true,
                .environment = {"CUDA_CACHE_DISABLE=1", "TMPDIR=" + folder_.path().string()}}) {}

void HarnessProcess::prepare(const Case& test, const CaseData& data) {
  const Request request = lay_out(test, data.buffers());
  const Descriptor file = make_memory_file(request.file_bytes);
  buffers_.clear();
  memory_ = map(file, request.file_bytes);
  for (size_t i = 0; i < data.buffers().size(); ++i) {
    const gpu_protocol::BufferPlace& place = request.buffers[i];
    buffers_.emplace_back(memory_.get() + place.offset, is_shared(place.role) ? place.bytes : 0);
    if (place.role == Role::kInput) data.fill(i, buffers_.back());
  }
  if (!std::exchange(ready_, true)) await_reply();
  exchange(request, file.get());
}

void HarnessProcess::change_inputs(const std::vector<CaseData::Change>& changes) {
  for (const CaseData::Change& change : changes) {
    std::memcpy(&buffers_[change.buffer][change.element * kElementBytes], &change.word,
                kElementBytes);
  }
}

Reply HarnessProcess::ask(Verb verb) { return exchange({.verb = verb}, -1); }

std::vector<std::span<const std::byte>> HarnessProcess::buffers() const {
  return {buffers_.begin(), buffers_.end()};
}

Reply HarnessProcess::exchange(const Request& request, int file) {
  // If this fails, so does the wait for a reply, which tells why.
  process_.send(std::as_bytes(std::span(&request, 1)), file);
  return await_reply();
}

Reply HarnessProcess::await_reply() {
  Reply reply{};
  const bool answered = process_.receive(std::as_writable_bytes(std::span(&reply, 1))) &&
                        is_a_time(reply.work_seconds) && is_a_time(reply.whole_seconds);
  const std::string_view error(reply.error,
                               answered ? strnlen(reply.error, sizeof reply.error) : 0);
  if (answered && error.empty()) return reply;

  Finding finding = explain_early_end(process_.stop(), limits_);
  if (answered) restate_as_runtime_error(finding, printable(error));
  throw HarnessFailure(finding, answered);
}

}  // namespace warplab
