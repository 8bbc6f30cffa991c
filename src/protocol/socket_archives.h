// Archives for cereal that read and write a socket. Its own make a virtual call for each field,
// which takes a twentieth of a sweep's time.
#pragma once

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cereal/cereal.hpp>
#include <cerrno>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace tilewright {

struct SocketClosed {};

using SocketBuffer = std::array<char, 1 << 16>;

class SocketWriter : public cereal::OutputArchive<SocketWriter, cereal::AllowEmptyClassElision> {
 public:
  explicit SocketWriter(int descriptor) : OutputArchive(this), descriptor_(descriptor) {}

  void put(const void* data, size_t bytes) {
    if (bytes > buffer_.size() - used_) [[unlikely]] {
      flush();
      if (bytes > buffer_.size()) return send_all(static_cast<const char*>(data), bytes);
    }
    std::copy_n(static_cast<const char*>(data), bytes, buffer_.data() + used_);
    used_ += bytes;
  }

  void flush() { send_all(buffer_.data(), std::exchange(used_, 0)); }

 private:
  [[gnu::noinline]] void send_all(const char* data, size_t bytes) const {
    for (size_t done = 0; done < bytes;) {
      const ssize_t sent = send(descriptor_, data + done, bytes - done, MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) throw SocketClosed{};
      done += std::max<ssize_t>(sent, 0);
    }
  }

  int descriptor_;
  size_t used_ = 0;
  SocketBuffer buffer_;
};

/// Requests and replies take turns, so reading ahead never takes bytes of the next message.
class SocketReader : public cereal::InputArchive<SocketReader, cereal::AllowEmptyClassElision> {
 public:
  explicit SocketReader(int descriptor) : InputArchive(this), descriptor_(descriptor) {}

  void take(void* data, size_t bytes) {
    if (bytes > held_ - next_) [[unlikely]]
      return take_in_parts(static_cast<char*>(data), bytes);
    std::copy_n(buffer_.data() + next_, bytes, static_cast<char*>(data));
    next_ += bytes;
  }

 private:
  [[gnu::noinline]] void take_in_parts(char* data, size_t bytes) {
    for (size_t done = 0;;) {
      const size_t part = std::min(bytes - done, held_ - next_);
      std::copy_n(buffer_.data() + next_, part, data + done);
      next_ += part;
      done += part;
      if (done == bytes) return;
      const ssize_t got = recv(descriptor_, buffer_.data(), buffer_.size(), 0);
      if (got == 0 || (got < 0 && errno != EINTR)) throw SocketClosed{};
      next_ = 0;
      held_ = std::max<ssize_t>(got, 0);
    }
  }

  int descriptor_;
  size_t next_ = 0;
  size_t held_ = 0;
  SocketBuffer buffer_;
};

template <class T>
requires std::is_arithmetic_v<T>
void save(SocketWriter& writer, const T& number) { writer.put(&number, sizeof number); }

template <class T>
requires std::is_arithmetic_v<T>
void load(SocketReader& reader, T& number) { reader.take(&number, sizeof number); }

template <class T>
void save(SocketWriter& writer, const cereal::BinaryData<T>& block) {
  writer.put(block.data, block.size);
}

template <class T>
void load(SocketReader& reader, cereal::BinaryData<T>& block) {
  reader.take(block.data, block.size);
}

template <class Archive, class T>
CEREAL_ARCHIVE_RESTRICT(SocketReader, SocketWriter)
serialize(Archive& archive, cereal::NameValuePair<T>& named) {
  archive(named.value);
}

template <class Archive, class T>
CEREAL_ARCHIVE_RESTRICT(SocketReader, SocketWriter)
serialize(Archive& archive, cereal::SizeTag<T>& tag) {
  archive(tag.size);
}

}  // namespace tilewright

CEREAL_SETUP_ARCHIVE_TRAITS(tilewright::SocketReader, tilewright::SocketWriter)
