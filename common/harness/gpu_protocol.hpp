// The messages between the grader and gpu_main.cu. The program sends one Reply when the card is
// ready, and then one for each Request. The contents of buffers are not sent in messages: they are
// in a memory file that both sides map.
#pragma once

#include <cstdint>

#include <warplab/call.hpp>
#include <warplab/problem.hpp>

namespace warplab::gpu_protocol {

using problem::Role;

constexpr int kChannel = 3;  // a stream socket to the grader

// For CUDA, the grader puts these in the program's working directory.
constexpr const char* kDeviceCodeFile = "answer.cubin";
constexpr const char* kKernelsFile = "kernels.txt";

enum class Verb : int {
  kAttach,        // comes first; with CUDA, the socket to the answer's host code comes with it
  kPrepare,       // allocate the buffers of a new case; the memory file comes with the request
  kCheckedCall,   // upload the inputs, time one call, and download all but scratch
  kRepeatedCall,  // time one call on the inputs that are already on the card
  kCopy,          // time a copy within the card, to learn its bandwidth
};

struct BufferLayout {
  Role role;
  uint64_t bytes;
  uint64_t offset;  // in the memory file, which does not hold scratch buffers
};

struct Request {
  Verb verb;

  // Only kPrepare uses the other members.
  Call call;  // its `buffers` are left null, for the program to fill in
  uint64_t file_bytes;
  BufferLayout buffers[kMaxBuffers];
};

struct Reply {
  double work_seconds;    // the call or the copy, on the default stream
  double whole_seconds;   // from before the cache was emptied until the whole card was idle
  uint64_t bytes_moved;   // by a copy: read plus written
  char error[128];        // empty if all went well; after an error the program ends
  bool answer_has_ended;  // the process with its host code has; then this program ends too
};

}  // namespace warplab::gpu_protocol
