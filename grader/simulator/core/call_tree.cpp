#include "simulator/core/call_tree.hpp"

#include <algorithm>

#include "simulator/program/address_space.hpp"

namespace warplab::sim {
namespace {

constexpr uint32_t kMaxDepth = 1024;
constexpr size_t kMaxSites = 1 << 24;
constexpr uint64_t kMaxStackBytes = 1 << 20;
constexpr uint64_t kFrameAlignment = 64;

}  // namespace

const Context& CallTree::add(Context context) {
  context.first_site = static_cast<Site>(callees_.size());
  callees_.resize(callees_.size() + context.function->code.size());
  return contexts_.emplace_back(context);
}

const Context& CallTree::enter_kernel(const Program& program, const Function& kernel) {
  const Context*& context = kernels_[&kernel];
  if (context == nullptr) context = &add({.program = &program, .function = &kernel});
  return *context;
}

const Context* CallTree::enter(const Context& caller, const Instruction& call) {
  const Site site = caller.site_of(call);
  if (callees_[site] != nullptr) return callees_[site];
  if (caller.depth == kMaxDepth || callees_.size() > kMaxSites ||
      caller.frame_end() > kMaxStackBytes) {
    return nullptr;
  }
  // A function with no frame adds nothing to the stack, so it must not move the stack's end either.
  const Function& function = caller.program->function(call.index);
  const uint64_t alignment = function.frame_bytes == 0 ? 1 : kFrameAlignment;
  const Context& callee = add({.program = caller.program,
                               .function = &function,
                               .caller = &caller,
                               .call_pc = caller.pc_of(call),
                               .depth = caller.depth + 1,
                               .first_row = caller.end_row(),
                               .frame_start = round_up(caller.frame_end(), alignment),
                               .result = caller.fate_of(call),
                               .ends_kernel = caller.ends_kernel && call.only_return_follows});
  return callees_[site] = &callee;
}

const Context& CallTree::context_of(Site site) const {
  return *std::prev(std::upper_bound(contexts_.begin(), contexts_.end(), site,
                                     [](Site s, const Context& c) { return s < c.first_site; }));
}

const Instruction& CallTree::instruction_at(Site site) const {
  const Context& context = context_of(site);
  return context.function->code[site - context.first_site];
}

SourceLine CallTree::line_of(Site site) const {
  const Context* context = &context_of(site);
  for (uint32_t pc = site - context->first_site;;
       pc = context->call_pc, context = context->caller) {
    const Function& function = *context->function;
    const Place place = context->program->place_of(function, function.code[pc].location);
    if (place.is_students || context->caller == nullptr) return place.line;
  }
}

}  // namespace warplab::sim
