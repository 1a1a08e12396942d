#include "jobs/sockets.hpp"

#include <sys/socket.h>

#include <array>
#include <cstring>

#include "base/errors.hpp"

namespace mesolith::jobs {
namespace {

/// One byte, with room for a descriptor beside it.
struct Message {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

SocketPair::SocketPair() {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
    throw base::SystemError("cannot connect to a worker: ", std::strerror(errno));
  ours.reset(sockets[0]);
  theirs.reset(sockets[1]);
}

bool send_socket(int through, int socket) {
  Message message;
  cmsghdr* control = CMSG_FIRSTHDR(&message.header);
  *control = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(control), &socket, sizeof(int));
  return sendmsg(through, &message.header, MSG_NOSIGNAL) == 1;
}

std::optional<int> receive_socket(int through) {
  Message message;
  if (recvmsg(through, &message.header, MSG_CMSG_CLOEXEC) != 1) return std::nullopt;
  const cmsghdr* control = CMSG_FIRSTHDR(&message.header);
  if (control == nullptr) return std::nullopt;
  int socket = -1;
  std::memcpy(&socket, CMSG_DATA(control), sizeof(int));
  return socket;
}

}  // namespace mesolith::jobs
