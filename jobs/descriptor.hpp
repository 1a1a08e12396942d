#pragma once

#include <unistd.h>

#include <utility>

namespace mesolith::jobs {

/// Closes a file descriptor when it goes.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(-1); }

  void reset(int number) {
    if (number_ >= 0) close(number_);
    number_ = number;
  }
  /// The caller is now to close it.
  int release() { return std::exchange(number_, -1); }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

}  // namespace mesolith::jobs
