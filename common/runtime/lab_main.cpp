// The main() of a lab on the simulator. The grader owns the buffers, asks for one call at a time,
// and ends the process when it has no more.
#include <cstdio>
#include <cstring>

#include <warplab/call.hpp>

#include "runtime/connection.hpp"
#include "runtime/host_buffers.hpp"

int main() {
  using namespace warplab;
  for (;;) {
    std::fflush(stdout);
    Call call = {};
    runtime::HostBuffers host_buffers;
    {
      const runtime::RemoteCall next(protocol::Verb::kNextCall, {});
      std::memcpy(&call, next.payload().data(), sizeof(call));
      host_buffers.receive(call);
    }
    call_lab(call);
    host_buffers.send_back();
  }
}
