#include "simulator/exec/forms.hpp"

#include "simulator/exec/gang.hpp"

namespace warplab::sim {
namespace {

bool has_form(const Gang& gang, Operand reg, Affine value, bool wide) {
  const Pattern& pattern = *value.pattern;
  if (!value.is_uniform() && pattern.lanes != gang.count * gang.width) return false;

  const auto high = static_cast<uint32_t>(value.base >> 32);
  if (wide &&
      ((value.base + pattern.lowest) >> 32 != high || (value.base + pattern.highest) >> 32 != high))
    return false;

  return gang.machine.calls.unit().holds_affine(gang.in(reg).groups, gang, value, wide);
}

// `distance_of` gives a lane's distance from the gang's first.
template <class Distance>
const Pattern* pattern_of(Patterns& patterns, const Gang& gang, Distance distance_of) {
  if (!patterns.has_budget(gang.machine.instructions)) return nullptr;
  std::array<int64_t, kMaxGangLanes> distances;
  size_t lanes = 0;
  for (const Warp& warp : gang.warps()) {
    for (int lane = 0; lane < gang.width; ++lane) distances[lanes++] = distance_of(warp, lane);
  }
  return patterns.find(std::span(distances).first(lanes), gang.machine.instructions);
}

}  // namespace

void AffineForms::forget_all() {
  for (const uint32_t row : listed_) forms_[row] = {.last_seen = forms_[row].last_seen};
  listed_.clear();
}

void AffineForms::enter(const CallFrame& frame, size_t rows) {
  if (forms_.size() < rows) forms_.resize(rows);
  frame_ = forms_.data() + frame.first_row;
  constants_ = frame.function->constants.data();
}

void AffineForms::set_in(const CallFrame& frame, Operand reg, Affine value, bool wide) {
  set(forms_[frame.first_row + reg], value, wide);
}

void AffineForms::write(Gang& gang, RegisterForm& form) const {
  form.is_dirty = false;
  LaneGroup* row = gang.warp.registers + (&form - forms_.data()) * gang.warp.groups();
  gang.machine.calls.unit().write_affine(row, gang, form.value, form.is_wide);
}

void AffineForms::materialise_all(Gang& gang, bool temporaries_too) {
  const uint32_t end = temporaries_too
                           ? gang.frame->end_row()
                           : gang.frame->first_row + gang.frame->function->first_temporary;
  for (const uint32_t row : listed_) {
    RegisterForm& form = forms_[row];
    if (row >= end)
      form = {.is_listed = true, .last_seen = form.last_seen};
    else if (form.is_dirty)
      write(gang, form);
  }
}

void AffineForms::forget_call(const Gang& gang) {
  for (uint32_t reg = 0; reg < gang.frame->function->register_count; ++reg)
    forget(static_cast<Operand>(reg));
}

Affine AffineForms::detect(Gang& gang, Operand reg, bool wide) {
  RegisterForm& form = frame_[reg];
  list(form);
  if (form.is_dirty || (++form.misses < 2 && form.last_seen == nullptr)) return {};
  form.misses = 2;

  const uint64_t base = gang.in(reg)[0];
  const Pattern* pattern = std::exchange(form.last_seen, nullptr);
  if (pattern == nullptr || !has_form(gang, reg, {base, pattern}, wide)) {
    pattern = has_form(gang, reg, {base, &kUniform}, wide)
                  ? &kUniform
                  : pattern_of(patterns_, gang, [&](const Warp& warp, int lane) {
                      const uint64_t distance = warp.row(*gang.frame, reg)[lane] - base;
                      return wide ? static_cast<int64_t>(distance) : static_cast<int32_t>(distance);
                    });
  }
  if (pattern == nullptr) return {};
  form = {.value = {base, pattern}, .is_wide = wide, .is_listed = true, .last_seen = pattern};
  return form.value;
}

Affine AffineForms::thread_position(Gang& gang, uint32_t axis) {
  const int64_t base = gang.warp.positions[axis][0];
  const Pattern*& pattern = positions_[gang.warp.index][axis];
  if (pattern == nullptr || sizes_[gang.warp.index][axis] != gang.count) {
    pattern = pattern_of(patterns_, gang, [&](const Warp& warp, int lane) {
      return warp.positions[axis][lane] - base;
    });
    sizes_[gang.warp.index][axis] = static_cast<uint8_t>(gang.count);
  }
  return {static_cast<uint64_t>(base), pattern};
}

}  // namespace warplab::sim
