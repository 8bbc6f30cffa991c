#include "protocol/channel.h"

#include <unistd.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "base/program.h"
#include "base/source_snapshot.h"
#include "protocol/socket_archives.h"

namespace cereal {

// A tensor's bytes go as one block, not one by one.
template <class Archive>
void save(Archive& archive, const std::vector<std::byte>& bytes) {
  archive(make_size_tag(static_cast<size_type>(bytes.size())),
          binary_data(bytes.data(), bytes.size()));
}

template <class Archive>
void load(Archive& archive, std::vector<std::byte>& bytes) {
  size_type size = 0;
  archive(make_size_tag(size));
  bytes.resize(size);
  archive(binary_data(bytes.data(), bytes.size()));
}

}  // namespace cereal

namespace tilewright {
namespace {

bool send_on(int descriptor, const auto& message) {
  try {
    SocketWriter writer(descriptor);
    writer(message);
    writer.flush();
  } catch (const SocketClosed&) {
    return false;
  }
  return true;
}

bool receive_on(int descriptor, auto& message) {
  try {
    SocketReader reader(descriptor);
    reader(message);
  } catch (const SocketClosed&) {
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
