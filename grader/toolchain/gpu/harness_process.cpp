#include "toolchain/gpu/harness_process.hpp"

#include <cmath>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/fault.hpp"
#include "base/sections.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

using gpu_protocol::Reply;
using gpu_protocol::Request;
using gpu_protocol::Verb;

constexpr uint64_t kAlignment = 4096;

// Places each buffer on its own pages of the file that the two processes share.
Request lay_out(const CaseData& data) {
  Request request{.verb = Verb::kPrepare, .call = data.call()};
  for (size_t i = 0; i < data.buffers().size(); ++i) {
    const Buffer& buffer = data.buffers()[i];
    request.buffers[i] = {buffer.role, buffer.bytes, request.file_bytes};
    if (buffer.role != Role::kScratch)
      request.file_bytes += (buffer.bytes / kAlignment + 1) * kAlignment;
  }
  return request;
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

bool is_valid_time(double seconds) { return std::isfinite(seconds) && seconds >= 0; }

}  // namespace

// AMD's runtime compiles some kernels of its own as it starts, in TMPDIR.
HarnessProcess::HarnessProcess(const GpuProgram& program, const ProcessLimits& limits)
    : limits_(limits),
      process_({.arguments = {fs::absolute(program.harness)},
                .folder = folder_.path(),
                .role = Command::kGpuHost,
                .limits = limits,
                .has_channel = true,
                .environment = {"CUDA_CACHE_DISABLE=1", "TMPDIR=" + folder_.path().string()}}) {
  if (program.host_code.empty()) return;
  write_file(folder_.path() / gpu_protocol::kDeviceCodeFile, read_file(program.device_code));
  write_file(folder_.path() / gpu_protocol::kKernelsFile, program.kernels);
  answer_.emplace(Command{.arguments = {fs::absolute(program.host_code)},
                          .folder = answer_folder_.path(),
                          .role = Command::kSimulatorHost,
                          .limits = limits,
                          .has_channel = true});
}

void HarnessProcess::prepare(const CaseData& data) {
  const Request request = lay_out(data);
  const Descriptor file = make_memory_file(request.file_bytes);
  memory_ = Pages::of_file(file.get(), request.file_bytes);
  buffers_.clear();
  for (const gpu_protocol::BufferLayout& place : std::span(request.buffers, data.buffers().size()))
    buffers_.emplace_back(memory_.data() + place.offset,
                          place.role == Role::kScratch ? 0 : place.bytes);
  // The program sends one reply unasked, once it has started.
  if (!std::exchange(ready_, true)) {
    await_reply();
    exchange({.verb = Verb::kAttach}, answer_ ? answer_->channel() : -1);
  }
  exchange(request, file.get());
}

// The program can write to the shared memory at any time, so the verdict rests on the grader's own
// copy of the inputs.
Reply HarnessProcess::checked_call(const CaseData& data) {
  for (size_t i = 0; i < buffers_.size(); ++i) {
    if (data.buffers()[i].is_filled())
      std::memcpy(buffers_[i].data(), data.bytes(i).data(), buffers_[i].size());
  }
  const Reply reply = ask(Verb::kCheckedCall);
  if (const std::optional<WrongResult> wrong = data.judge({buffers_.begin(), buffers_.end()}))
    throw HarnessFailure(wrong->finding, false);
  return reply;
}

Reply HarnessProcess::ask(Verb verb) { return exchange({.verb = verb}, -1); }

Reply HarnessProcess::exchange(const Request& request, int file) {
  process_.renew_output_limit();
  if (answer_) answer_->renew_output_limit();
  // If this fails, so does the wait for a reply, which tells why.
  process_.send(std::as_bytes(std::span(&request, 1)), file);
  return await_reply();
}

Reply HarnessProcess::await_reply() {
  Reply reply{};
  const bool answered = process_.receive(std::as_writable_bytes(std::span(&reply, 1))) &&
                        is_valid_time(reply.work_seconds) && is_valid_time(reply.whole_seconds);
  const std::string_view error(reply.error,
                               answered ? strnlen(reply.error, sizeof reply.error) : 0);
  if (answered && answer_ && reply.answer_has_ended)
    throw HarnessFailure(explain_early_end(answer_->wait(), limits_), false);
  if (answered && error.empty()) return reply;

  Finding finding = explain_early_end(process_.stop(), limits_);
  if (answered) restate_as_runtime_error(finding, printable(error));
  throw HarnessFailure(finding, answered);
}

}  // namespace warplab
