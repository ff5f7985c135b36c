// From recordings of what a program asked of the card to the time that it takes.
#pragma once

#include "simulator/cost/multiprocessor.hpp"

namespace warplab::sim {

struct Workload {
  std::vector<Recording> recordings;
};

class CardModel {
 public:
  explicit CardModel(const CardProfile& profile) : profile_(profile) {}

  // These must come in the order of the program.
  LaunchTime add(const LaunchRecording& launch);
  void add(const TransferRecording& transfer);
  void add(const WaitRecording& wait);

  // As two events around all of that would measure it.
  double seconds() const { return seconds_; }

 private:
  // What L2 does for a launch or a transfer.
  struct L2Outcome {
    std::vector<Surroundings::Buffer> buffers;
    double written_back = 1;  // for each byte that is written
  };

  L2Outcome pass_through_l2(const std::vector<BufferUse>& buffers);
  void spend(double seconds);

  const CardProfile& profile_;
  double seconds_ = 0;
  bool is_busy_ = false;  // since the host last waited
  double bytes_through_l2_ = 0;
  std::map<uint32_t, double> last_uses_;  // of each buffer, on that scale
  double dirty_bytes_ = 0;
};

double seconds_for(const Workload& workload, const CardProfile& profile);

}  // namespace warplab::sim
