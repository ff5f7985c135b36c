// What a gang knows of its registers without looking at their rows. Counters, indices and addresses
// are mostly a number plus a pattern. Arithmetic on those is done once for the whole gang, and a
// row is written only when something needs it.
#pragma once

#include <utility>
#include <vector>

#include "simulator/exec/patterns.hpp"
#include "simulator/ir/instruction.hpp"

namespace warplab::sim {

struct CallFrame;
struct Gang;

// Each lane's value is `base` plus its distance.
struct Affine {
  uint64_t base = 0;
  const Pattern* pattern = nullptr;  // null if the value is not known to be of this form

  explicit operator bool() const { return pattern != nullptr; }
  bool is_uniform() const { return pattern == &kUniform; }
};

struct RegisterForm {
  Affine value;
  bool is_wide = false;   // else only the low 32 bits are right
  bool is_dirty = false;  // the row does not hold it yet
  bool is_listed = false;
  uint8_t misses = 0;                  // how often it was asked for in vain since it was written
  const Pattern* last_seen = nullptr;  // in the row
};

// For one gang at a time.
class AffineForms {
 public:
  // For a new gang.
  void forget_all();

  // Makes `frame` the running call, with room for this many rows in all.
  void enter(const CallFrame& frame, size_t rows);

  // Writes the pending rows. Unless `temporaries_too`, the running call's temporaries are forgotten
  // instead.
  void materialise_all(Gang& gang, bool temporaries_too);

  // For a call that is about to return: the next one will use the same rows.
  void forget_call(const Gang& gang);

  // Each of these is for an operand of the running call. A row that is asked for again and again is
  // looked at, if `may_detect`, in case it has a form after all.
  Affine find(Gang& gang, Operand operand, bool wide, bool may_detect) {
    if (!is_register(operand)) return {constants_[~operand], &kUniform};
    RegisterForm& form = frame_[operand];
    if (form.value && (form.is_wide || !wide)) return form.value;
    return may_detect && form.misses < 2 ? detect(gang, operand, wide) : Affine{};
  }
  void set(Operand reg, Affine value, bool wide) { set(frame_[reg], value, wide); }
  void forget(Operand reg) {
    RegisterForm& form = frame_[reg];
    form.value = {};
    form.is_dirty = false;
    form.misses = 0;
  }
  void materialise(Gang& gang, Operand operand) {
    if (is_register(operand) && frame_[operand].is_dirty) write(gang, frame_[operand]);
  }

  // For a register of a caller or a callee. `value` may be unknown.
  void set_in(const CallFrame& frame, Operand reg, Affine value, bool wide);

  // For an instruction that is about to work on rows.
  void prepare_rows(Gang& gang, const Instruction& instruction) {
    for (const Operand operand : instruction.in) materialise(gang, operand);
    for (const Operand result : instruction.out) forget(result);
  }

  Affine thread_position(Gang& gang, uint32_t axis);
  Patterns& patterns() { return patterns_; }

 private:
  void list(RegisterForm& form) {
    if (!std::exchange(form.is_listed, true))
      listed_.push_back(static_cast<uint32_t>(&form - forms_.data()));
  }
  void set(RegisterForm& form, Affine value, bool wide) {
    list(form);
    form.value = value;
    form.is_wide = wide;
    form.is_dirty = static_cast<bool>(value);
    form.misses = 0;
  }
  Affine detect(Gang& gang, Operand reg, bool wide);
  void write(Gang& gang, RegisterForm& form) const;

  Patterns patterns_;
  std::vector<RegisterForm> forms_;  // by row
  std::vector<uint32_t> listed_;     // every row that has anything to forget
  RegisterForm* frame_ = nullptr;
  const uint64_t* constants_ = nullptr;
  std::array<std::array<const Pattern*, 4>, 32> positions_ = {};  // by first warp, then by axis
  std::array<std::array<uint8_t, 4>, 32> sizes_ = {};             // of the gangs that those are for
};

}  // namespace warplab::sim
