// main() for a lab. The grader owns the buffers, and asks for one call at a time.
#include <cstdio>
#include <cstring>

#include <warplab/call.hpp>

#include "runtime/connection.hpp"

int main() {
  using namespace warplab;
  for (;;) {
    std::fflush(stdout);
    Call call = {};
    {
      const runtime::Conversation next(protocol::Verb::kNextCall, {});
      std::memcpy(&call, next.payload().data(), sizeof(call));
    }
    call_lab(call);
  }
}
