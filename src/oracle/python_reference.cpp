// Calls the function `reference` of a Python file, in a Python process of its own.
#include "oracle/python_reference.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/process.h"
#include "base/system_error.h"
#include "cases/attribute.h"
#include "io/number.h"
#include "report/json.h"

namespace tilewright {
namespace {

constexpr int64_t kDefaultTimeoutSeconds = 10;
constexpr double kLoadTimeouts = 3;             // Importing PyTorch from a cold disk is slow.
constexpr double kElementsInTimeout = 1 << 16;  // Even a loop in Python does these in far less.

/// 0 is no limit.
double timeout_seconds() {
  constexpr const char* kName = "TILEWRIGHT_REFERENCE_TIMEOUT";
  const char* given = std::getenv(kName);
  return static_cast<double>(given != nullptr && *given != '\0'
                                 ? parse_integer(kName, given, 0, 1'000'000)
                                 : kDefaultTimeoutSeconds);
}

/// A message is its length in 8 bytes, and then its bytes.
class PythonProcess {
 public:
  explicit PythonProcess(const std::string& path) try
      : path_(path),
        process_({python_program(), reference_script(), path},
                 {.channel = true, .keeps_input = true}),
        socket_(process_.take_channel()) {
  } catch (const std::system_error& error) {
    throw NoVerdict(
        Reason::Environment,
        tr("--reference needs Python, but '{}' did not start ({}); name one in $TILEWRIGHT_PYTHON",
           "--reference 需要 Python，但“{}”未能启动（{}）；请在 $TILEWRIGHT_PYTHON 中指定",
           python_program(), system_error_text(error.code().value())));
  }
  PythonProcess(const PythonProcess&) = delete;
  PythonProcess& operator=(const PythonProcess&) = delete;

  ~PythonProcess() { close(socket_); }

  void send_message(const void* data, uint64_t size) {
    send_all(&size, sizeof size);
    send_all(data, size);
  }

  std::vector<std::byte> receive_message() {
    uint64_t size = 0;
    receive_all(&size, sizeof size);
    std::vector<std::byte> message(size);
    receive_all(message.data(), size);
    return message;
  }

  /// Waits for so many times the timeout. Throws the child's error, if that is its answer.
  Json receive_answer(double timeouts) {
    await(timeout_s_ * timeouts);
    const std::vector<std::byte> message = receive_message();
    Json answer =
        Json::parse(std::string(reinterpret_cast<const char*>(message.data()), message.size()));
    if (!answer.contains("error")) return answer;
    const auto english = answer.at("error").get<std::string>();
    throw_failure(
        {answer.at("exit").get<Exit>() == Exit::BadInput ? Reason::BadInput : Reason::Environment,
         Prose(english, answer.value("error_zh", english))});
  }

 private:
  [[noreturn]] void ended() const {
    throw BadInput(tr("Python ended while it ran the reference '{}'",
                      "Python 在运行参考实现“{}”时退出", path_));
  }

  void await(double seconds) const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    pollfd answer{socket_, POLLIN, 0};
    while (poll(&answer, 1, 200) <= 0) {
      if (seconds == 0 || std::chrono::duration<double>(Clock::now() - start).count() < seconds)
        continue;
      throw BadInput(
          tr("the reference '{}' gave no answer in {:.0f} seconds. If it is only slow, set "
             "TILEWRIGHT_REFERENCE_TIMEOUT to more seconds, or to 0 for no limit",
             "参考实现“{}”在 {:.0f} 秒内没有返回。如果它只是比较慢，请把 "
             "TILEWRIGHT_REFERENCE_TIMEOUT 设为更多的秒数，或设为 0 表示不限",
             path_, seconds));
    }
  }

  void send_all(const void* data, size_t size) const {
    for (size_t done = 0; done < size;) {
      const ssize_t more =
          send(socket_, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
      if (more < 0 && errno != EINTR) ended();
      done += std::max<ssize_t>(more, 0);
    }
  }

  void receive_all(void* data, size_t size) const {
    for (size_t done = 0; done < size;) {
      const ssize_t more = recv(socket_, static_cast<char*>(data) + done, size - done, 0);
      if (more == 0 || (more < 0 && errno != EINTR)) ended();
      done += std::max<ssize_t>(more, 0);
    }
  }

  std::string path_;
  double timeout_s_ = timeout_seconds();
  Process process_;
  int socket_;
};

Json parameters_json(const std::vector<Parameter>& parameters, const std::vector<Argument>& given,
                     int combination) {
  Json list = Json::array();
  for (int index = 0; index < std::ssize(parameters); ++index) {
    list.push_back({{"name", parameters[index].name},
                    {"dtype", name_of(parameters[index].dtypes[combination])},
                    {"list", parameters[index].presence == Presence::Dynamic},
                    {"count", std::ranges::count(given, index, &Argument::parameter)}});
  }
  return list;
}

}  // namespace

std::string describe_call(const Signature& signature, const Case& one,
                          std::span<const Tensor> inputs) {
  Json call = {{"inputs", parameters_json(signature.inputs, one.inputs, one.combination)},
               {"outputs", parameters_json(signature.outputs, one.outputs, one.combination)},
               {"tensors", Json::array()},
               {"attributes", Json::object()},
               {"may_decline", one.values != Values::Usual}};
  if (one.varied) call["varied"] = *one.varied;
  for (const Tensor& tensor : inputs) {
    call["tensors"].push_back({{"dtype", name_of(tensor.dtype)}, {"shape", tensor.shape}});
  }
  for (size_t i = 0; i < one.attributes.size(); ++i) {
    Json& value = call["attributes"][signature.attributes[i].name];
    std::visit([&](const auto& held) { value = held; }, one.attributes[i]);
    // JSON has no infinity.
    if (value.is_number_float()) value = {{"float", to_text(one.attributes[i])}};
  }
  return call.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::function<std::vector<Tensor>(const Case&, std::span<const Tensor>)> python_reference(
    const std::string& path, const Signature& signature) {
  read_bytes(path);
  const auto python = std::make_shared<PythonProcess>(path);
  python->receive_answer(kLoadTimeouts);
  return [python, signature](const Case& one, std::span<const Tensor> inputs) {
    const std::string call = describe_call(signature, one, inputs);
    python->send_message(call.data(), call.size());
    for (const Tensor& input : inputs) python->send_message(input.data.data(), input.data.size());
    double elements = 0;
    for (const Tensor& input : inputs) elements += static_cast<double>(element_count(input.shape));
    const Json answer = python->receive_answer(1 + elements / kElementsInTimeout);
    std::vector<Tensor> outputs;
    for (const Json& described : answer.at("tensors")) {
      Tensor& output = outputs.emplace_back();
      if (described.is_null()) continue;
      output = {parse_dtype(described.at("dtype").get<std::string>()),
                described.at("shape").get<Shape>(), python->receive_message()};
    }
    return outputs;
  };
}

}  // namespace tilewright
