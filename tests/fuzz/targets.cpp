#include "targets.hpp"

#include <cstring>

#include "../properties/dice.hpp"
#include "grade/advice/advice.hpp"
#include "simulator/decode/program.hpp"
#include "simulator/host/server.hpp"

namespace warplab::fuzz {
namespace {

constexpr sim::Limits kLimits{.instructions = 20'000,
                              .device_bytes = 1 << 20,
                              .bookkeeping_bytes = 64 << 20,
                              .output_bytes = 64 << 10};
constexpr uint64_t kInstructionBudget = 200'000;
constexpr size_t kMaxKernels = 4;
constexpr uint32_t kThreads = 40;
constexpr uint32_t kThreadsForGangs = 200;
constexpr uint64_t kBufferBytes = 4096;

constexpr const char* kCountKernel = R"(.version 7.0
.entry count(.param .u64 counts) {
  .reg .b32 %r;
  .reg .b64 %array, %at;
  ld.param.u64 %array, [counts];
  mov.u32 %r, %tid.x;
  mad.wide.u32 %at, %r, 4, %array;
  red.add.u32 [%at], 1;
})";

// Every parameter that could be a pointer gets a buffer, and the others a thread count.
std::vector<std::byte> arguments_for(const sim::Kernel& kernel, sim::Device& device) {
  std::vector<std::byte> bytes(kernel.parameter_bytes);
  for (const sim::KernelParameter& parameter : kernel.parameters) {
    uint64_t value = kThreads;
    if (parameter.bytes == sizeof(value)) {
      const sim::Region* buffer = device.allocate(
          {.size = kBufferBytes, .name = "buffer", .origin = sim::Region::kHarness});
      device.announce(
          {"cudaMemset", {}, device.timeline().begin_on_host(), {buffer}, {}, kBufferBytes});
      value = buffer->address;
    }
    std::copy_n(std::as_bytes(std::span(&value, 1)).begin(),
                std::min<size_t>(parameter.bytes, sizeof(value)), bytes.begin() + parameter.offset);
  }
  return bytes;
}

void launch_kernels(const ptx::Module& module, sim::Device& device, bool forms_gangs) {
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel || device.launches().size() == kMaxKernels) continue;
    const sim::KernelPair kernel = device.find_kernel(function.name).value();
    const std::vector<std::byte> arguments = arguments_for(kernel.either(), device);
    device.launch(kernel, {.grid = {forms_gangs ? 4U : 2U},
                           .block = {forms_gangs ? kThreadsForGangs : kThreads},
                           .dynamic_shared_bytes = 256,
                           .parameters = arguments});
  }
}

class RecordedChannel final : public sim::Channel {
 public:
  explicit RecordedChannel(std::string_view bytes) : rest_(bytes) {}

  bool receive(std::span<std::byte> bytes) override {
    if (bytes.size() > rest_.size()) return false;
    std::memcpy(bytes.data(), rest_.data(), bytes.size());
    rest_.remove_prefix(bytes.size());
    return true;
  }

  // The copy lets a sanitizer see a reply that reaches outside its buffer.
  bool send(std::span<const std::byte> bytes, int /*descriptor*/) override {
    sent_.assign(bytes.begin(), bytes.end());
    return true;
  }

  bool is_drained() const { return rest_.empty(); }

 private:
  std::string_view rest_;
  std::vector<std::byte> sent_;
};

}  // namespace

Variation variation_of(uint64_t seed, const sim::CardProfile& profile) {
  Dice dice(seed);
  return {dice.pick({32, 64}), dice.one_in(4) ? &profile : nullptr, !dice.one_in(3),
          dice.pick({sim::Checks::kAll, sim::Checks::kByPath, sim::Checks::kNone}),
          dice.pick(sim::vector_units())};
}

RunResult run_ptx(const std::string& text, const Variation& variation) {
  RunResult result;
  try {
    const bool optimised = variation.profile != nullptr;
    sim::Program program({text}, {.warp_size = variation.warp_size, .optimised = optimised});
    sim::Device device({.checked = optimised ? nullptr : &program,
                        .optimised = optimised ? &program : nullptr,
                        .profile = variation.profile,
                        .checks = variation.checks,
                        .sample_instructions = 0,
                        .vector_unit = variation.vector_unit,
                        .counts_usage = !optimised && !variation.forms_gangs,
                        .limits = kLimits});
    try {
      launch_kernels(ptx::parse(text), device, variation.forms_gangs);
      result.completed = true;
    } catch (const sim::Stopped&) {
      result.stopped = true;
    }
    device.cost();
    result.findings = advice::with_advice(device.findings().collect());
    result.launches = device.launches().size();
  } catch (const ptx::Error& error) {
    result.refusal = error.what();
  } catch (const std::bad_alloc&) {
    result.refusal = "it needs too much memory";
  }
  return result;
}

RunResult run_messages(std::string_view bytes, const sim::CardProfile& profile) {
  sim::Program checked({kCountKernel}, {});
  sim::Program optimised({kCountKernel}, {.optimised = true});
  sim::Device device({.checked = &checked,
                      .optimised = &optimised,
                      .profile = &profile,
                      .counts_usage = true,
                      .limits = kLimits});
  device.allow(kInstructionBudget);
  RecordedChannel channel(bytes);
  sim::Server server(device, channel);
  sim::Server::Pause pause = server.serve();
  while (pause == sim::Server::kWaitsForCaller) pause = server.resume({});
  device.cost();
  return {.completed = pause == sim::Server::kClosed && channel.is_drained(),
          .stopped = pause == sim::Server::kStopped,
          .findings = advice::with_advice(device.findings().collect()),
          .launches = device.launches().size()};
}

}  // namespace warplab::fuzz
