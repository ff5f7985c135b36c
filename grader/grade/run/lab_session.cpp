#include "grade/run/lab_session.hpp"

namespace warplab {
namespace {

constexpr uint64_t kStartUpInstructions = 10'000'000;  // for what static constructors do

SessionSetup confined(SessionSetup setup, const ScratchFolder& folder, AnswerBudget& budget) {
  setup.command = {.folder = folder.path(), .limits = budget.host_limits()};
  return setup;
}

}  // namespace

LabSession::LabSession(const SimulatorBuild& build, SessionSetup setup)
    : reuses_addresses_(setup.reuses_addresses),
      session_(build, confined(std::move(setup), folder_, *build.budget)) {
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
  Call call = call_for(data.test());
  std::vector<sim::Region*> regions;
  for (const Buffer& buffer : data.buffers()) {
    const size_t index = regions.size();
    sim::Region fresh{.size = buffer.bytes,
                      .bytes = Pages::view(data.bytes(index)),
                      .name = buffer.name,
                      .origin = sim::Region::kHarness,
                      .is_only_read = buffer.role == Role::kInput};
    sim::Region& region = *regions.emplace_back(
        index < last_regions_.size()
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
  pause_ = session_.server().resume(std::as_bytes(std::span(&call, 1)));
  device().timeline().host_waits_for_all();
  for (sim::Region* region : regions) device().free(*region, {});
  if (reuses_addresses_) last_regions_ = regions;
}

std::optional<WrongResult> LabSession::call_and_judge(const CaseData& data, uint64_t instructions) {
  BufferViews after;
  for (const Buffer& buffer : data.buffers()) {
    const std::span<std::byte> bytes = data.bytes(after.size());
    if (!buffer.is_filled()) fill_with_poison(bytes);
    after.emplace_back(bytes);
  }
  call(data, instructions);
  return is_alive() ? data.judge(after) : std::nullopt;
}

}  // namespace warplab
