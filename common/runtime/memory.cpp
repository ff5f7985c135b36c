#include "runtime/memory.hpp"

#include <cstring>

#include "runtime/capture.hpp"
#include "runtime/device.hpp"
#include "runtime/registered_memory.hpp"
#include "runtime/registry.hpp"
#include "runtime/signals.hpp"
#include "runtime/streams.hpp"

using namespace warplab::runtime;
using warplab::protocol::Copier;
using warplab::protocol::is_device_address;
using warplab::protocol::kNoStream;
using warplab::protocol::Memory;
using warplab::protocol::Rows;

namespace {

cudaError_t allocate(void** pointer, size_t bytes, Memory memory) {
  if (pointer == nullptr) return set_last_error(cudaErrorInvalidValue);
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  if (const cudaError_t error = check_allocation()) return error;
  const RemoteCall call(Verb::kAllocate, {bytes, static_cast<uint64_t>(memory)});
  if (call.status() != cudaSuccess) return call.status();
  if (warplab::protocol::is_mapped(memory) &&
      !map_device_memory(as_pointer(call.value()), bytes, call.received_file()))
    return set_last_error(cudaErrorMemoryAllocation);
  *pointer = as_pointer(call.value());
  return cudaSuccess;
}

cudaError_t deallocate(void* pointer, Memory memory, uint64_t stream) {
  if (pointer == nullptr) return cudaSuccess;
  if (const cudaError_t error = check_allocation()) return error;
  const RemoteCall call(Verb::kFree, {as_integer(pointer), static_cast<uint64_t>(memory), stream});
  if (call.status() == cudaSuccess) unmap_device_memory(pointer);
  return call.status();
}

// On a card, such a call would give the graph memory of its own.
void refuse_if_captured(cudaStream_t stream) {
  constexpr auto kRefusal = static_cast<uint64_t>(warplab::protocol::Refusal::kCapturedAllocation);
  if (is_captured(handle_of(stream))) RemoteCall(Verb::kRefuse, {kRefusal}).status();
}

// Reads the first byte, so that a bad pointer faults here, where the stack trace gives its line,
// and not in the middle of a transfer.
void probe(const void* buffer) {
  [[maybe_unused]] const char first = *static_cast<const volatile char*>(buffer);
}

cudaError_t copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, uint64_t stream,
                 Rows rows = {}) {
  return submit(stream, [=](uint64_t in) {
    return copy_now(to, from, bytes, kind, in, Copier::kProgram, rows);
  });
}

cudaError_t fill(void* to, int value, size_t bytes, uint64_t stream, Rows rows = {}) {
  if (bytes == 0) return cudaSuccess;
  return submit(stream, [=](uint64_t in) {
    return RemoteCall(Verb::kFill, {address_on_device(to), static_cast<uint8_t>(value), bytes, in,
                                    rows.more, rows.to_pitch})
        .status();
  });
}

cudaError_t copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                      size_t height, cudaMemcpyKind kind, uint64_t stream) {
  if (width > to_pitch || width > from_pitch) return set_last_error(cudaErrorInvalidPitchValue);
  return height == 0 ? cudaSuccess
                     : copy(to, from, width, kind, stream, {height - 1, to_pitch, from_pitch});
}

cudaError_t fill_rows(void* to, size_t pitch, int value, size_t width, size_t height,
                      uint64_t stream) {
  if (width > pitch) return set_last_error(cudaErrorInvalidValue);
  return height == 0 ? cudaSuccess : fill(to, value, width, stream, {height - 1, pitch});
}

cudaError_t copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                           cudaMemcpyKind kind, uint64_t stream) {
  const std::optional<Variable> variable = find_variable(symbol);
  return variable ? copy(as_pointer(variable->address + offset), from, bytes, kind, stream)
                  : set_last_error(cudaErrorInvalidSymbol);
}

cudaError_t copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset,
                             cudaMemcpyKind kind, uint64_t stream) {
  const std::optional<Variable> variable = find_variable(symbol);
  return variable ? copy(to, as_pointer(variable->address + offset), bytes, kind, stream)
                  : set_last_error(cudaErrorInvalidSymbol);
}

}  // namespace

cudaError_t warplab::runtime::copy_now(void* to, const void* from, size_t bytes,
                                       cudaMemcpyKind kind, uint64_t stream, Copier copier,
                                       Rows rows) {
  if (bytes == 0) return cudaSuccess;
  const uint64_t target = address_on_device(to);
  const uint64_t source = address_on_device(from);
  const bool to_host = !is_device_address(target);
  const bool from_host = !is_device_address(source);
  if (to == nullptr || from == nullptr) return set_last_error(cudaErrorInvalidValue);
  const auto to_row = [&](size_t row) { return static_cast<std::byte*>(to) + row * rows.to_pitch; };
  const auto from_row = [&](size_t row) {
    return static_cast<const std::byte*>(from) + row * rows.from_pitch;
  };
  const bool reads_host =
      from_host && (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDefault);
  const bool writes_host = to_host && (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDefault);
  for (size_t row = 0; reads_host && row <= rows.more; ++row) probe(from_row(row));
  for (size_t row = 0; writes_host && row <= rows.more; ++row) probe(to_row(row));

  const RemoteCall call(
      Verb::kCopy, {target, source, bytes, kind, stream, static_cast<uint64_t>(copier), rows.more,
                    rows.to_pitch, rows.from_pitch});
  if (call.status() != cudaSuccess) return call.status();
  for (size_t row = 0; row <= rows.more; ++row) {
    if (to_host && from_host)
      std::memmove(to_row(row), from_row(row), bytes);
    else if (from_host)
      RemoteCall::send({from_row(row), bytes});
    else if (to_host)
      RemoteCall::receive({to_row(row), bytes});
  }

  std::array<std::byte, 1> confirmation = {};
  if (call.value() != 0) RemoteCall::receive(confirmation);
  return cudaSuccess;
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, Memory::kDevice);
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  refuse_if_captured(stream);
  const cudaError_t status = check_stream(stream);
  return status == cudaSuccess ? allocate(pointer, bytes, Memory::kPool) : status;
}
cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  return cudaMallocAsync(pointer, bytes, stream);
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, Memory::kManaged);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, Memory::kPinned);
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer,
                                     unsigned /*flags*/) {
  const uint64_t address = address_on_device(host_pointer);
  return is_device_address(address) ? store_result(device_pointer, as_pointer(address))
                                    : set_last_error(cudaErrorInvalidValue);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const uint64_t address = address_on_device(pointer);
  cudaMemoryType type = cudaMemoryTypeUnregistered;
  const cudaError_t status = call_for_result(&type, Verb::kDescribePointer, {address});
  if (status != cudaSuccess) return status;
  const bool is_known = type != cudaMemoryTypeUnregistered;
  return store_result(
      attributes,
      {type, is_known ? 0 : cudaInvalidDeviceId, is_known ? as_pointer(address) : nullptr,
       type == cudaMemoryTypeDevice ? nullptr : const_cast<void*>(pointer)});
}

cudaError_t cudaFree(void* pointer) { return deallocate(pointer, Memory::kDevice, kNoStream); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  refuse_if_captured(stream);
  return deallocate(pointer, Memory::kDevice, handle_of(stream));
}
cudaError_t cudaFreeHost(void* pointer) { return deallocate(pointer, Memory::kPinned, kNoStream); }

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  const cudaError_t status = call_for_result(free_bytes, Verb::kMemoryInfo, {1});
  return status == cudaSuccess ? call_for_result(total_bytes, Verb::kMemoryInfo, {0}) : status;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy(to, from, bytes, kind, kNoStream);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy(to, from, bytes, kind, handle_of(stream));
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  const cudaError_t status = check_devices({to_device, from_device});
  return status == cudaSuccess ? cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream)
                               : status;
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill(to, value, bytes, kNoStream);
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill(to, value, bytes, handle_of(stream));
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  constexpr size_t kRowAlignment = 512;
  *pitch = (width + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  return cudaMalloc(pointer, *pitch * height);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows(to, to_pitch, from, from_pitch, width, height, kind, kNoStream);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(to, to_pitch, from, from_pitch, width, height, kind, handle_of(stream));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_rows(to, pitch, value, width, height, kNoStream);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_rows(to, pitch, value, width, height, handle_of(stream));
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  const std::optional<Variable> variable = find_variable(symbol);
  if (!variable) return set_last_error(cudaErrorInvalidSymbol);
  *bytes = variable->bytes;
  return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  const std::optional<Variable> variable = find_variable(symbol);
  if (!variable) return set_last_error(cudaErrorInvalidSymbol);
  *pointer = as_pointer(variable->address);
  return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol(symbol, from, bytes, offset, kind, kNoStream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol(to, symbol, bytes, offset, kind, kNoStream);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(symbol, from, bytes, offset, kind, handle_of(stream));
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(to, symbol, bytes, offset, kind, handle_of(stream));
}
}
