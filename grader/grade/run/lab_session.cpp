#include "grade/run/lab_session.hpp"

#include <algorithm>

#include "simulator/checkers/host_calls.hpp"

namespace warplab {
namespace {

constexpr uint64_t kStartUpInstructions = 10'000'000;  // for what static constructors do

SessionSetup confined(SessionSetup setup, const ScratchFolder& folder, AnswerBudget& budget,
                      uint64_t host_bytes) {
  setup.command = {.folder = folder.path(), .limits = budget.host_limits()};
  // An answer may well keep a pinned copy of the host buffers, and one more.
  setup.command.limits.resident_bytes += 3 * host_bytes;
  setup.command.limits.memory_bytes += 3 * host_bytes;
  return setup;
}

uint64_t size_on_device(const Buffer& buffer) { return buffer.is_on_host ? 0 : buffer.bytes; }

}  // namespace

LabSession::LabSession(const SimulatorBuild& build, SessionSetup setup, uint64_t host_bytes)
    : reuses_addresses_(setup.reuses_addresses),
      session_(build, confined(std::move(setup), folder_, *build.budget, host_bytes)) {
  device().allow(kStartUpInstructions);
  pause_ = session_.server().serve();
  free_at_start_ = device().free_bytes();
}

bool LabSession::is_low_on_resources() {
  return device().free_bytes() < free_at_start_ / 2 ||
         device().memory().regions().size() > 10'000 || device().timeline().stream_count() > 256 ||
         device().timeline().event_count() > 10'000;
}

void LabSession::call(const CaseData& data, uint64_t instructions) {
  if (!is_alive()) return;
  Call call = data.call();
  std::vector<std::span<std::byte>> on_host;
  std::vector<sim::Region*> regions;
  const bool is_alike = std::ranges::equal(data.buffers(), last_regions_, {}, size_on_device,
                                           [](const sim::Region* last) { return last->size; });
  calls_alike_ = is_alike ? calls_alike_ + 1 : 0;
  for (const Buffer& buffer : data.buffers()) {
    const size_t index = regions.size();
    if (call.host_bytes[index] != 0) on_host.push_back(data.bytes(index));
    sim::Region fresh{.size = size_on_device(buffer),
                      .bytes = Pages::view(data.bytes(index)),
                      .name = buffer.name,
                      .origin = sim::Region::kHarness,
                      .is_only_read = buffer.role == Role::kInput};
    // In a row of calls of one size, the third moves the first buffer, the fourth the second, and
    // so on. That shows an answer that keeps any one pointer from an earlier call.
    const bool moves = calls_alike_ == index + 2;
    sim::Region& region = *regions.emplace_back(
        index < last_regions_.size() && !moves
            ? device().allocate_in_place_of(*last_regions_[index], std::move(fresh))
            : device().allocate(std::move(fresh)));
    if (region.size == 0) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address, never dereferenced here
    call.buffers[index] = reinterpret_cast<void*>(region.address);
    if (buffer.is_filled()) {
      device().announce({"the harness",
                         {},
                         device().timeline().begin_on_host(),
                         {&region},
                         {},
                         region.size,
                         sim::Transfer::kHarness});
    }
  }

  device().allow(instructions);
  session_.renew_output_limit();
  const size_t regions_before = device().memory().regions().size();
  pause_ = session_.server().resume(std::as_bytes(std::span(&call, 1)), on_host);
  if (is_alive() && !on_host.empty()) pause_ = session_.server().resume({}, {}, on_host);
  if (is_alive()) sim::report_leaks(device().findings(), device().memory(), regions_before);
  device().timeline().host_waits_for_all();
  for (sim::Region* region : regions) device().free(*region, {});
  if (reuses_addresses_) last_regions_ = regions;
}

std::optional<WrongResult> LabSession::call_and_judge(const CaseData& data, uint64_t instructions) {
  call(data, instructions);
  BufferViews after;
  for (size_t i = 0; i < data.buffers().size(); ++i) after.emplace_back(data.bytes(i));
  return is_alive() ? data.judge(after) : std::nullopt;
}

}  // namespace warplab
