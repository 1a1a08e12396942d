#include "jobs/signals.hpp"

#include <csignal>

namespace mesolith::jobs {
namespace {

volatile std::sig_atomic_t caught = 0;

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGTERM, SIGUSR1}) std::signal(number, [](int signal) { caught = signal; });
}

void throw_if_stopped() {
  if (caught != 0) throw Stopped("stopped by ", caught == SIGTERM ? "SIGTERM" : "SIGUSR1");
}

}  // namespace mesolith::jobs
