// Writes a random program as PTX, and as a readable listing.
#include <fmt/core.h>

#include <array>
#include <bit>

#include "race_program.hpp"

namespace warplab::races {
namespace {

constexpr std::string_view kKernelStart = R"(
.entry kernel{}(.param .u64 memory, .param .u64 log) {{
  .reg .pred %chosen, %is;
  .reg .b32 %id, %thread, %value, %seen<4>;
  .reg .b64 %global, %shared, %log, %at, %slot, %wide, %unused;
  ld.param.u64 %global, [memory];
  ld.param.u64 %log, [log];
  mov.u64 %shared, tile;
  mov.u32 %thread, %tid.x;
  mov.u32 %id, %ctaid.x;
  mad.lo.u32 %id, %id, 1000, %thread;
)";

std::string ordering_of(const Step& step) {
  return fmt::format("{}.{}",
                     step.acquires && step.releases ? "acq_rel"
                     : step.acquires                ? "acquire"
                     : step.releases                ? "release"
                                                    : "relaxed",
                     step.block_scope ? "cta" : "gpu");
}

uint64_t mask_of(const Step& step, uint32_t warp_size) {
  uint64_t mask = 0;
  for (const Part& part : step.parts) mask |= uint64_t{1} << part.thread.index % warp_size;
  return mask;
}

std::string instruction_of(const Step& step, size_t number, uint32_t warp_size) {
  const std::string ordering = ordering_of(step);
  const uint32_t bits = step.bytes * 8;
  const std::string_view value = step.bytes == 8 ? "%wide" : "%value";
  switch (step.action) {
    case Step::kLoad:
      if (step.bytes == 16) return "ld.v4.u32 {%seen0, %seen1, %seen2, %seen3}, [%at];";
      return fmt::format("ld.u{} %unused, [%at];", bits);
    case Step::kStore:
      if (step.bytes == 16) return "st.v4.u32 [%at], {%value, %value, %value, %value};";
      return fmt::format("st.u{} [%at], {};", bits, value);
    case Step::kCopy:
      return fmt::format("cp.async.ca.shared.global [%at], [source], {};", step.bytes);
    case Step::kAtomicLoad:
      return fmt::format("ld.{}.u32 %seen0, [%at];", ordering);
    case Step::kAwait:
      return fmt::format(
          "again{1}: ld.{0}.u32 %seen0, [%at]; and.b32 %seen1, %seen0, %value;"
          " setp.ne.u32 %is, %seen1, %value; @%is bra again{1};",
          ordering, number);
    case Step::kAtomicStore:
      return fmt::format("st.{}.u{} [%at], {};", ordering, bits, value);
    case Step::kUpdate:
      return fmt::format("atom.{}.or.b32 %seen0, [%at], %value;", ordering);
    case Step::kBlindUpdate:
      return fmt::format("atom.{}.or.b{} %unused, [%at], {};", ordering, bits, value);
    case Step::kFence:
      return fmt::format("fence.{};", ordering);
    case Step::kSyncLanes:
      return fmt::format("bar.warp.sync {:#x};", mask_of(step, warp_size));
    case Step::kSyncWarps:
      return "bar.warp.sync -1;";
    case Step::kNumberedBarrier:
      return fmt::format(
          "div.u32 %value, %thread, {0}; shl.b32 %value, 1, %value;"
          " and.b32 %seen0, %value, {1}; setp.ne.u32 %is, %seen0, 0; @%is bar.arrive {3}, {4};"
          " and.b32 %seen0, %value, {2}; setp.ne.u32 %is, %seen0, 0; @%is bar.sync {3}, {4};",
          warp_size, step.arriving_warps, step.waiting_warps, step.number,
          std::popcount(step.arriving_warps | step.waiting_warps) * warp_size);
    case Step::kCommit:
      return "cp.async.commit_group;";
    case Step::kWaitForCopies:
      return fmt::format("cp.async.wait_group {};", step.number);
    case Step::kArrive:
      return fmt::format("mbarrier.arrive.shared.b64 %unused, [mbarriers+{}];", step.number * 8);
    case Step::kArriveByCopies:
      return fmt::format("cp.async.mbarrier.arrive.noinc.shared.b64 [mbarriers+{}];",
                         step.number * 8);
    case Step::kAwaitPhase:
      return fmt::format(
          "again{0}: mbarrier.test_wait.parity.shared.b64 %is, [mbarriers+{1}], 0; @!%is bra "
          "again{0};",
          number, step.number * 8);
    default:
      return "bar.sync 0;";
  }
}

// All the threads of a step carry it out with one instruction.
std::string ptx_of(const Step& step, size_t number, uint32_t warp_size) {
  const std::string instruction = instruction_of(step, number, warp_size);
  if (step.parts.empty()) return "  " + instruction + "\n";

  std::string text =
      "  mov.pred %chosen, 0; mov.u64 %at, 0; mov.u32 %value, 0; mov.u64 %slot, 0;\n";
  for (const Part& part : step.parts) {
    text += fmt::format(
        "  setp.eq.u32 %is, %id, {}; or.pred %chosen, %chosen, %is; selp.u64 %at, {}, %at, %is;"
        " selp.u32 %value, {}, %value, %is; selp.u64 %slot, {}, %slot, %is;\n",
        part.thread.block * 1000 + part.thread.index, part.offset, part.value, part.log_slot * 4);
  }
  return text + fmt::format(
                    "  @!%chosen bra skip{0};\n"
                    "  add.u64 %at, %at, {1}; mov.b64 %wide, {{%value, %value}};\n  {2}\n  {3}\n"
                    "skip{0}:\n",
                    number, step.shared ? "%shared" : "%global", instruction,
                    step.observes() ? "add.u64 %slot, %slot, %log; st.u32 [%slot], %seen0;" : "");
}

std::string start_mbarriers(const std::vector<Step>& kernel) {
  std::string text;
  for (const Step& step : kernel) {
    if (step.action == Step::kArrive || step.action == Step::kArriveByCopies)
      text += fmt::format("  @%is mbarrier.init.shared.b64 [mbarriers+{}], {};\n", step.number * 8,
                          step.parts.size());
  }
  return text.empty() ? "" : "  setp.eq.u32 %is, %thread, 0;\n" + text + "  bar.sync 0;\n";
}

std::string describe(const Step& step, size_t number, uint32_t warp_size) {
  std::string text = "    " + instruction_of(step, number, warp_size);
  if (step.accesses()) text += step.shared ? " in shared memory" : " in global memory";
  for (const Part& part : step.parts) {
    text += fmt::format("  (thread {} of block {}", part.thread.index, part.thread.block);
    if (step.accesses()) text += fmt::format(", at {}", part.offset);
    if (step.writes()) text += fmt::format(", {:#x}", part.value);
    text += step.observes() ? fmt::format(", log {})", part.log_slot) : ")";
  }
  return text + "\n";
}

}  // namespace

std::string to_ptx(const Program& program) {
  std::string text = fmt::format(
      ".version 7.0\n.shared .align 16 .b8 tile[{0}];\n"
      ".shared .align 8 .b64 mbarriers[16];\n.global .align 16 .b32 source[4] = {{{1}, {1}, {1}, "
      "{1}}};\n",
      kMemoryBytes, kCopiedValue);
  for (size_t i = 0; i < program.host.size(); ++i) {
    if (program.host[i].action != HostStep::kLaunch) continue;
    text += fmt::format(kKernelStart, i) + start_mbarriers(program.host[i].kernel);
    size_t number = 0;
    for (const Step& step : program.host[i].kernel) {
      text += ptx_of(step, number++, program.warp_size);
    }
    text += "  ret;\n}\n";
  }
  return text;
}

std::string describe(const Program& program) {
  constexpr std::array kActions = {
      "launch",      "copy in",      "copy out",    "record event", "stream awaits event",
      "await event", "await stream", "await device"};
  std::string text = fmt::format("{} blocks of {} threads, in warps of {}\n", program.blocks,
                                 program.block_size, program.warp_size);
  for (const HostStep& host : program.host) {
    text += fmt::format("  {}: stream {}, event {}, {} bytes at {}\n", kActions[host.action],
                        host.stream, host.event, host.bytes, host.offset);
    size_t number = 0;
    for (const Step& step : host.kernel) text += describe(step, number++, program.warp_size);
  }
  return text;
}

}  // namespace warplab::races
