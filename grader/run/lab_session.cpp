#include "run/lab_session.hpp"

#include <warplab/call.hpp>

namespace warplab {
namespace {

constexpr uint64_t kStartUpInstructions = 10'000'000;  // for what static constructors do
constexpr size_t kTileBytes = 1 << 20;

SessionSetup confined(SessionSetup setup, const ScratchFolder& folder) {
  setup.command = {.folder = folder.path(), .limits = kLabProcessLimits};
  return setup;
}

uint64_t bytes_in(const Buffer& buffer) {
  return static_cast<uint64_t>(buffer.count) * kElementBytes;
}

}  // namespace

LabSession::LabSession(const SimulatorBuild& build, const Reference& reference, SessionSetup setup)
    : reference_(reference), session_(build, confined(std::move(setup), folder_)) {
  device().allow(kStartUpInstructions);
  pause_ = session_.server().serve();
}

sim::Region& LabSession::add_buffer(const Buffer& buffer, sim::Pages contents) {
  sim::Region& region = *device().allocate({.size = bytes_in(buffer),
                                            .bytes = std::move(contents),
                                            .name = buffer.name,
                                            .origin = sim::Region::kHarness});
  if (buffer.role == Role::kInput && region.size != 0) {
    device().announce(
        {"the harness", {}, device().timeline().begin_on_host(), {&region}, {}, region.size});
  }
  return region;
}

void LabSession::call(const Case& test, const std::vector<sim::Region*>& regions,
                      uint64_t instructions) {
  Call call{test.n, test.values, {}};
  for (size_t i = 0; i < regions.size(); ++i) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address, never dereferenced here
    if (regions[i]->size != 0) call.buffers[i] = reinterpret_cast<void*>(regions[i]->address);
  }
  device().findings().set_circumstances("n = " + std::to_string(test.n));
  device().allow(instructions);
  pause_ = session_.server().resume(std::as_bytes(std::span(&call, 1)));
  device().timeline().host_waits_for_all();
}

void LabSession::release(const std::vector<sim::Region*>& regions) {
  for (sim::Region* region : regions) device().free(*region, {});
}

std::optional<Finding> LabSession::call_and_judge(const Case& test, uint64_t seed,
                                                  uint64_t instructions) {
  const CaseData data(reference_, test, seed);
  std::vector<sim::Region*> regions;
  std::vector<std::span<const std::byte>> contents;
  for (const Buffer& buffer : data.buffers()) {
    sim::Pages pages(bytes_in(buffer));
    data.fill(regions.size(), {pages.data(), pages.size()});
    contents.emplace_back(pages.data(), pages.size());
    regions.push_back(&add_buffer(buffer, std::move(pages)));
  }
  call(test, regions, instructions);
  std::optional<Finding> wrong = is_alive() ? data.judge(contents) : std::nullopt;
  release(regions);
  return wrong;
}

void LabSession::call_unjudged(const Case& test, uint64_t instructions) {
  std::vector<sim::Region*> regions;
  for (const Buffer& buffer : reference_.buffers(test)) {
    sim::Pages contents;
    if (buffer.role == Role::kInput && buffer.count != 0 && !device().setup().skips_kernels) {
      std::vector<std::byte> tile(kTileBytes);
      fill_with_values(tile, buffer.element, test.values, regions.size());
      contents = sim::Pages::repeating(tile, bytes_in(buffer));
    }
    regions.push_back(&add_buffer(buffer, std::move(contents)));
  }
  call(test, regions, instructions);
  release(regions);
}

}  // namespace warplab
