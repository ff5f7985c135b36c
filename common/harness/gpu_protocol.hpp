// What the grader and gpu_main.cu say to each other. The program sends one Reply when the card is
// ready, and then one for each Request. Bulk data does not travel with them: it lies in a memory
// file that both sides map.
#pragma once

#include <cstdint>

#include <warplab/call.hpp>
#include <warplab/problem.hpp>

namespace warplab::gpu_protocol {

using problem::Role;

constexpr int kChannel = 3;  // a stream socket to the grader

enum class Verb : int {
  kPrepare,       // allocate the buffers of a new case; the memory file comes with the request
  kCheckedCall,   // upload the inputs, time one call, and download all but scratch
  kRepeatedCall,  // time one call on the inputs that are already on the card
  kCopy,          // time a copy within the card, to learn its bandwidth
};

struct BufferPlace {
  Role role;
  uint64_t bytes;
  uint64_t offset;  // in the memory file, where scratch has no place
};

struct Request {
  Verb verb;

  // The rest is for kPrepare.
  Call call;  // but for its buffers
  uint64_t file_bytes;
  BufferPlace buffers[kMaxBuffers];
};

struct Reply {
  double work_seconds;   // the call or the copy, on the default stream
  double whole_seconds;  // from before the cache was emptied until the whole card was idle
  uint64_t bytes_moved;  // by a copy: read plus written
  char error[128];       // empty if all went well; after an error the program ends
};

}  // namespace warplab::gpu_protocol
