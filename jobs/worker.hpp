#pragma once

#include <sys/types.h>

#include <cmath>
#include <ext/stdio_filebuf.h>
#include <functional>
#include <iostream>
#include <memory>
#include <string>

#include "base/archive.hpp"
#include "base/deadline.hpp"
#include "jobs/descriptor.hpp"

/// deal.II and LibTorch each live in a program of their own: together they start slowly and hand LibTorch the
/// wrong BLAS. A worker serves requests over a socket, and dies with its parent.
namespace mesolith::jobs {

/// Both directions of a socket, which it closes when it goes. A single file buffer would try to seek between
/// them.
struct Channel {
  explicit Channel(int socket);

  __gnu_cxx::stdio_filebuf<char> in_buffer, out_buffer;
  std::istream in{&in_buffer};
  std::ostream out{&out_buffer};
};

/// A worker program that serves many processes at once, each on a thread of its own. It ends when this has
/// gone from the process that made it and from all that were forked since.
class SharedWorker {
 public:
  SharedWorker(const std::string& name, int threads);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// A socket to a new thread, which the caller owns.
  [[nodiscard]] int connect() const;

 private:
  std::string name_;
  /// Sockets are passed through this one, so no other user's process can connect.
  Descriptor door_;
};

/// A running worker program, found beside this one.
class Worker {
 public:
  /// A thread of a shared one.
  explicit Worker(const SharedWorker& shared);
  /// One started `to_describe` itself only sends a text about its libraries and devices.
  Worker(const std::string& name, int threads, bool to_describe = false);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Waits for the worker's next reply. Its error is thrown here, with the same status.
  template <class Reply>
  Reply receive() {
    await_reply();
    return base::load<Reply>(channel_->in);
  }

  /// The same, but first passes on each piece of news that the worker sends on the way.
  template <class Reply, class News>
  Reply receive_after(const std::function<void(const News&)>& listener) {
    while (!receive<bool>()) {
      const News news = receive<News>();
      if (listener) listener(news);
    }
    return receive<Reply>();
  }

  /// Waits for replies throw base::OutOfTime past it.
  void limit_time(const base::Deadline& deadline) { deadline_ = deadline; }

  /// Closes the socket, and waits until the worker has ended. Throws SystemError if it failed.
  void finish();

  template <class Request>
  void send(const Request& request) {
    try {
      base::save(channel_->out, request);
      channel_->out.flush();
    } catch (const base::SystemError&) {
      // The worker has gone, and `receive` will say why.
      channel_->out.clear();
    }
  }

 private:
  void await_reply();
  void reap();

  std::string name_;
  base::Deadline deadline_;
  pid_t process_ = -1;
  std::unique_ptr<Channel> channel_;
};

/// The worker's end of the socket.
class Parent {
 public:
  explicit Parent(Channel& channel) : channel_(channel) {}

  template <class Request>
  Request receive() {
    return base::load<Request>(channel_.in);
  }

  template <class Reply>
  void send(const Reply& reply, base::Status status = base::Status::done) {
    base::save(channel_.out, status);
    base::save(channel_.out, reply);
    channel_.out.flush();
  }

  /// For `Worker::receive_after`: each message is announced by whether it is the last.
  template <class Message>
  void announce(const Message& message, bool last) {
    send(last);
    send(message);
  }

  /// Waits, and is false once the parent has no more to ask.
  bool has_request() { return channel_.in.peek() != EOF; }

 private:
  Channel& channel_;
};

/// A worker's `main`: runs the job, and passes any error on to the parent.
int serve(const std::function<void(Parent&)>& job, std::string (*describe)());

}  // namespace mesolith::jobs
