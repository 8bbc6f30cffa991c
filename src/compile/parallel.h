// Threads for compiling, in a worker whose signals belong to the operator.
#pragma once

#include <cstddef>
#include <functional>
#include <future>

namespace tilewright::compile {

/// The thread takes no signals: the worker's handlers expect a thread that runs an operator.
std::future<void> in_background(std::function<void()> work);

/// Calls `work` for each index below `count`, on all CPUs. None starts after one has thrown, and
/// the exception of the lowest index is thrown again.
void for_each_index(size_t count, const std::function<void(size_t)>& work);

}  // namespace tilewright::compile
