// A range of virtual memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace tilewright::machine {

int64_t page_bytes();

/// It starts out inaccessible, and takes no memory until it is opened and touched.
class Mapping {
 public:
  Mapping() = default;
  /// Empty if the address space has no room.
  explicit Mapping(int64_t bytes);
  Mapping(Mapping&& other) noexcept { swap(other); }
  Mapping& operator=(Mapping&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Mapping();

  /// `bytes` of memory between two guard pages, at `data() + page_bytes()`. Throws std::bad_alloc.
  static Mapping guarded(int64_t bytes);

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] int64_t size() const { return size_; }

  // These take whole pages. `open` throws std::bad_alloc.
  static void open(std::byte* from, std::byte* to);
  static void close(std::byte* from, std::byte* to);
  static void release(std::byte* from, std::byte* to);

 private:
  void swap(Mapping& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  std::byte* data_ = nullptr;
  int64_t size_ = 0;
};

}  // namespace tilewright::machine
