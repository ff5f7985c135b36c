#include "simulator/exec/call_tree.hpp"

#include <algorithm>

#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

constexpr uint32_t kMaxDepth = 1024;
constexpr size_t kMaxSites = 1 << 24;
constexpr uint64_t kMaxStackBytes = 1 << 20;
constexpr uint64_t kFrameAlignment = 64;

}  // namespace

const CallFrame& CallTree::add(CallFrame frame) {
  const Function& function = *frame.function;
  frame.code = &code_
                    .try_emplace(&function, function, frame.caller == nullptr,
                                 frame.program->warp_size(), unit_)
                    .first->second;
  frame.first_site = static_cast<Site>(sites_);
  frame.callees = decltype(frame.callees)(function.code.size());
  sites_ += function.code.size();
  return frames_.emplace_back(std::move(frame));
}

const CallFrame& CallTree::enter_kernel(const Program& program, const Function& kernel) {
  const std::lock_guard lock(mutex_);
  const CallFrame*& frame = kernels_[&kernel];
  if (frame == nullptr) frame = &add({.program = &program, .function = &kernel});
  return *frame;
}

const CallFrame* CallTree::enter_first(const CallFrame& caller, const Instruction& call) {
  const std::lock_guard lock(mutex_);
  std::atomic<const CallFrame*>& known = caller.callees[caller.pc_of(call)];
  if (known != nullptr) return known;
  if (caller.depth == kMaxDepth || sites_ > kMaxSites || caller.frame_end() > kMaxStackBytes) {
    return nullptr;
  }
  // A function with no frame adds nothing to the stack, so it must not move the stack's end either.
  const Function& function = caller.program->function(call.callee);
  const uint64_t alignment = function.frame_bytes == 0 ? 1 : kFrameAlignment;
  const CallFrame& callee = add({.program = caller.program,
                                 .function = &function,
                                 .caller = &caller,
                                 .call_pc = caller.pc_of(call),
                                 .depth = caller.depth + 1,
                                 .first_row = caller.end_row(),
                                 .first_loop = caller.end_loop(),
                                 .frame_start = round_up(caller.frame_end(), alignment),
                                 .result = caller.uses_of(call),
                                 .ends_kernel = caller.ends_kernel && call.only_return_follows});
  return known = &callee;
}

const CallFrame& CallTree::frame_of_site(Site site) const {
  const std::lock_guard lock(mutex_);
  return *std::prev(std::upper_bound(frames_.begin(), frames_.end(), site,
                                     [](Site s, const CallFrame& c) { return s < c.first_site; }));
}

const Instruction& CallTree::instruction_at(Site site) const {
  const CallFrame& frame = frame_of_site(site);
  return frame.function->code[site - frame.first_site];
}

SourceLine CallTree::line_of(Site site) const {
  const CallFrame* frame = &frame_of_site(site);
  for (uint32_t pc = site - frame->first_site;; pc = frame->call_pc, frame = frame->caller) {
    const Function& function = *frame->function;
    const Place place = frame->program->place_of(function, function.code[pc].location);
    if (place.is_students || frame->caller == nullptr) return place.line;
  }
}

}  // namespace warplab::sim
