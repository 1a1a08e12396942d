#include "jobs/worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>
#include <utility>

#include "jobs/libraries.hpp"
#include "jobs/memory.hpp"
#include "jobs/scheduler.hpp"
#include "jobs/signals.hpp"
#include "jobs/sockets.hpp"

namespace mesolith::jobs {
namespace {

using base::Status;
using base::SystemError;

/// Not standard output, where a library might print.
constexpr int worker_socket = 3;

/// Returns the parent's end of the worker's socket. `mode` is its argument, if any.
std::pair<pid_t, int> start(const std::string& name, int threads, std::string mode) {
  std::string program = (std::filesystem::canonical("/proc/self/exe").parent_path() / name).string();
  for (const char* variable : {"OMP_NUM_THREADS", "MKL_NUM_THREADS"}) {
    setenv(variable, std::to_string(threads).c_str(), 1);
  }
  // OpenBLAS's own threads would spin on the cores that OpenMP's need.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  // By default a thread spins for milliseconds before it sleeps. On a shared machine it then holds the very
  // core that its partner is waiting for. This is some tens of microseconds.
  if (std::getenv("OMP_WAIT_POLICY") == nullptr) setenv("GOMP_SPINCOUNT", "1000", 0);
  // Writing to a worker that has died must give an error, not end this process.
  std::signal(SIGPIPE, SIG_IGN);
  SocketPair sockets;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, sockets.theirs.number(), worker_socket);
  std::array<char*, 3> arguments{program.data(), mode.empty() ? nullptr : mode.data(), nullptr};
  pid_t process = -1;
  const int failure = posix_spawn(&process, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw SystemError("cannot start ", program, ": ", std::strerror(failure));
  return {process, sockets.ours.release()};
}

/// Passes any error on to the parent, and returns its status.
int answer(int socket, const std::function<void(Parent&)>& job) {
  Channel channel(socket);
  Parent parent(channel);
  try {
    job(parent);
    return 0;
  } catch (const std::exception& error) {
    // A parent that has gone needs no answer.
    try {
      parent.send(std::string(error.what()), base::status_of(error));
    } catch (const SystemError&) {
      return static_cast<int>(Status::system_failure);
    }
    return static_cast<int>(base::status_of(error));
  }
}

}  // namespace

Channel::Channel(int socket)
    : in_buffer(socket, std::ios::in | std::ios::binary),
      out_buffer(fcntl(socket, F_DUPFD_CLOEXEC, 0), std::ios::out | std::ios::binary) {}

SharedWorker::SharedWorker(const std::string& name, int threads) : name_(name) {
  door_.reset(start(name, threads, "shared").second);
}

int SharedWorker::connect() const {
  SocketPair sockets;
  if (!send_socket(door_.number(), sockets.theirs.number()))
    throw SystemError("the shared ", name_, " has ended");
  return sockets.ours.release();
}

Worker::Worker(const SharedWorker& shared)
    : name_(shared.name()), channel_(std::make_unique<Channel>(shared.connect())) {}

Worker::Worker(const std::string& name, int threads, bool to_describe) : name_(name) {
  const auto [process, socket] = start(name, threads, to_describe ? "describe" : "");
  process_ = process;
  channel_ = std::make_unique<Channel>(socket);
}

Worker::~Worker() {
  if (process_ < 0) return;
  // It has nothing to save, and would only spend time unloading its libraries.
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Worker::reap() {
  if (process_ < 0) return;
  int state = 0;
  waitpid(std::exchange(process_, -1), &state, 0);
  if (state == 0) return;
  // A scheduler signals every process, and a worker that is still loading dies of it.
  throw_if_stopped();
  if (!WIFSIGNALED(state)) throw SystemError(name_, " ended with status ", WEXITSTATUS(state));
  throw SystemError(name_, " was stopped: ", strsignal(WTERMSIG(state)),
                    WTERMSIG(state) == SIGKILL ? "; it may have run out of memory" : "");
}

void Worker::finish() {
  shutdown(channel_->in_buffer.fd(), SHUT_WR);
  reap();
}

void Worker::await_reply() {
  pollfd socket{channel_->in_buffer.fd(), POLLIN};
  do {
    throw_if_stopped();
    deadline_.check();
  } while (channel_->in_buffer.in_avail() <= 0 && poll(&socket, 1, 50) <= 0);
  if (channel_->in.peek() == EOF) {
    reap();
    throw SystemError(name_, " ended without an answer");
  }
  const auto status = base::load<Status>(channel_->in);
  if (status != Status::done) throw base::Error(status, base::load<std::string>(channel_->in));
}

int serve(const std::function<void(Parent&)>& job, std::string (*describe)()) {
  struct stat socket {};
  if (fstat(worker_socket, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
    std::cerr << "This program works for `mesolith`; run that instead.\n";
    return static_cast<int>(Status::bad_input);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The parent may have died while the libraries loaded, with its request already sent.
  if (pollfd state{worker_socket}; poll(&state, 1, 0) > 0) return static_cast<int>(Status::system_failure);
  // The parent decides what these mean.
  for (const int number : {SIGTERM, SIGUSR1}) std::signal(number, SIG_IGN);
  keep_freed_memory();
  if (arguments().empty()) return answer(worker_socket, job);
  if (arguments()[0] == "describe")
    return answer(worker_socket,
                  [&](Parent& parent) { parent.send(describe() + "\n" + loaded_libraries()); });
  while (const std::optional<int> caller = receive_socket(worker_socket))
    std::thread(answer, *caller, job).detach();
  // Threads may still be running, for processes that have died.
  _exit(0);
}

}  // namespace mesolith::jobs
