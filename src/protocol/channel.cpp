#include "protocol/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <cerrno>
#include <istream>
#include <ostream>
#include <sstream>
#include <streambuf>

#include "base/program.h"
#include "base/source_snapshot.h"

namespace cereal {

// A tensor's bytes go as one block, not one by one.
void save(BinaryOutputArchive& archive, const std::vector<std::byte>& bytes) {
  archive(make_size_tag(static_cast<size_type>(bytes.size())),
          binary_data(bytes.data(), bytes.size()));
}

void load(BinaryInputArchive& archive, std::vector<std::byte>& bytes) {
  size_type size = 0;
  archive(make_size_tag(size));
  bytes.resize(size);
  archive(binary_data(bytes.data(), bytes.size()));
}

}  // namespace cereal

namespace tilewright {
namespace {

/// Requests and replies take turns, so reading ahead never takes bytes of the next message.
class SocketBuffer final : public std::streambuf {
 public:
  explicit SocketBuffer(int descriptor) : descriptor_(descriptor) {
    setp(storage_.data(), storage_.data() + storage_.size());
  }

 protected:
  int_type underflow() override {
    ssize_t got = 0;
    do {
      got = recv(descriptor_, storage_.data(), storage_.size(), 0);
    } while (got < 0 && errno == EINTR);
    if (got <= 0) return traits_type::eof();
    setg(storage_.data(), storage_.data(), storage_.data() + got);
    return traits_type::to_int_type(storage_[0]);
  }

  int_type overflow(int_type next) override {
    if (sync() != 0) return traits_type::eof();
    return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
  }

  int sync() override {
    for (const char* at = pbase(); at < pptr();) {
      const ssize_t sent = ::send(descriptor_, at, pptr() - at, MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return -1;
      at += std::max<ssize_t>(sent, 0);
    }
    setp(storage_.data(), storage_.data() + storage_.size());
    return 0;
  }

 private:
  int descriptor_;
  std::array<char, 1 << 16> storage_;
};

bool send_on(int descriptor, const auto& message) {
  SocketBuffer buffer(descriptor);
  std::ostream stream(&buffer);
  try {
    cereal::BinaryOutputArchive archive(stream);
    archive(message);
  } catch (const cereal::Exception&) {
    return false;
  }
  return buffer.pubsync() == 0;
}

bool receive_on(int descriptor, auto& message) {
  SocketBuffer buffer(descriptor);
  std::istream stream(&buffer);
  try {
    cereal::BinaryInputArchive archive(stream);
    archive(message);
  } catch (const cereal::Exception&) {
    return false;
  }
  return true;
}

}  // namespace

std::string to_bytes(const Request& request) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(request);
  return stream.str();
}

Request request_from_bytes(const std::string& bytes) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive archive(stream);
  Request request;
  archive(request);
  return request;
}

Channel::~Channel() { close(descriptor_); }

bool Channel::send(const Request& request) const { return send_on(descriptor_, request); }
bool Channel::send(const Reply& reply) const { return send_on(descriptor_, reply); }
bool Channel::receive(Request& request) const { return receive_on(descriptor_, request); }
bool Channel::receive(Reply& reply) const { return receive_on(descriptor_, reply); }

}  // namespace tilewright
