// Which bits of a warp's registers are unset, and how instructions pass them on. The lanes of a
// register nearly always have the same bits unset, so those lanes are handled together.
#pragma once

#include <memory>

#include "simulator/checkers/unset_bits.hpp"

namespace warplab::sim {

// It keeps Warp::followed_rows up to date, so that the checker sees only the instructions that may
// touch a register with unset bits.
class RegisterTaints {
 public:
  void reset(Warp& warp);

  bool any() const { return warp_->followed_rows != 0; }

  Mask lanes(const CallFrame& frame, Operand operand) const {
    if (!is_register(operand)) return 0;
    const size_t row = frame.first_row + operand;
    return row < lanes_.size() ? lanes_[row] : 0;
  }

  Taint get(const CallFrame& frame, Operand operand, int lane) const;

  // Gives these lanes the taint. With `origins`, each lane takes its own origin from there, and
  // those must be zero only if the taint's is.
  void set(const CallFrame& frame, Operand reg, Mask mask, const Taint& taint,
           const uint32_t* origins = nullptr);
  void clear(const CallFrame& frame, Operand reg, Mask mask) {
    if ((lanes(frame, reg) & mask) != 0) clear_row(frame.first_row + reg, mask);
  }
  void clear_frame(const CallFrame& frame, Mask mask);
  void copy(const CallFrame& from, Operand value, const CallFrame& to, Operand reg, Mask mask);

  // Gives the result of a kCompute or kMove instruction its taints. Returns the lanes in which it
  // has unset bits with no origin yet.
  Mask propagate(const Step& step, const Instruction& instruction);
  void set_origin(const CallFrame& frame, Operand reg, Mask mask, uint32_t origin);

 private:
  struct RegisterState {
    Mask usual_lanes = 0;  // these have the taint `usual`, apart from its origin
    Taint usual;
    std::array<uint32_t, kMaxLanes> origins = {};
    std::vector<Taint> others;  // by lane
  };

  const RegisterState& row_of(const CallFrame& frame, Operand reg) const {
    return *rows_[frame.first_row + reg];
  }
  // Some lanes whose taint differs from this lane's at most in its origin.
  Mask lanes_like(const CallFrame& frame, Operand operand, int lane) const;
  void clear_row(size_t row, Mask mask);

  Warp* warp_ = nullptr;
  std::vector<Mask> lanes_;  // by row, those that have unset bits
  std::vector<std::unique_ptr<RegisterState>> rows_;
};

}  // namespace warplab::sim
