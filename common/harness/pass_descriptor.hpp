// Passes a file descriptor over a socket.
#pragma once

#include <sys/socket.h>

#include <cstring>

namespace warplab {

// Works like send(). Unless `descriptor` is -1, it goes with the bytes.
inline ssize_t send_with_descriptor(int socket, const void* bytes, size_t size, int descriptor) {
  if (descriptor < 0) return send(socket, bytes, size, MSG_NOSIGNAL);
  iovec data{const_cast<void*>(bytes), size};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof descriptor);
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  return sendmsg(socket, &message, MSG_NOSIGNAL);
}

// Works like recv(). If a file descriptor comes with the bytes, it is stored in `descriptor`.
inline ssize_t receive_with_descriptor(int socket, void* bytes, size_t size, int flags,
                                       int& descriptor) {
  iovec data{bytes, size};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  const ssize_t received = recvmsg(socket, &message, flags);
  const cmsghdr* header = received > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (header != nullptr) std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
  return received;
}

}  // namespace warplab
