#pragma once

#include <optional>

#include "jobs/descriptor.hpp"

namespace mesolith::jobs {

/// Two connected sockets, which programs that this one starts do not inherit.
struct SocketPair {
  SocketPair();

  Descriptor ours, theirs;
};

/// Gives the process at the other end a copy of a socket. False if that process has gone.
bool send_socket(int through, int socket);

/// Waits for one, and gives nothing once all senders have gone.
std::optional<int> receive_socket(int through);

}  // namespace mesolith::jobs
