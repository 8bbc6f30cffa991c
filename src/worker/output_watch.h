// Reads along with what a program prints, for its verdict on its own result.
#pragma once

#include <string>
#include <thread>

namespace tilewright::worker {

/// The vendor's samples print "test failed" or "[Failed]", and many then exit with status 0.
class OutputWatch {
 public:
  /// Leads standard output and standard error through this object.
  OutputWatch();
  OutputWatch(const OutputWatch&) = delete;
  OutputWatch& operator=(const OutputWatch&) = delete;
  ~OutputWatch() { finish(); }

  /// Ends the watch. Returns the first line that reports a failure, or nothing.
  std::string finish();

 private:
  void forward(int input);

  int output_ = -1;
  std::string failure_;
  std::thread reader_;
};

}  // namespace tilewright::worker
