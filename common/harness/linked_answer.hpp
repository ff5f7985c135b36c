// An answer whose host code is linked into the program that times it, as it is with HIP. It has the
// interface of relay::Relay.
#pragma once

#include <cstdint>
#include <functional>

#include <warplab/call.hpp>

namespace warplab {

class LinkedAnswer {
 public:
  explicit LinkedAnswer(int /*socket*/) {}

  void share(const void* /*start*/, uint64_t /*bytes*/) {}
  void stop_sharing(const void* /*start*/) {}

  double call(const Call& call, const std::function<void()>& start_clock) {
    start_clock();
    call_lab(call);
    return 0;
  }
  void finish(const Call& /*call*/) {}
};

}  // namespace warplab
