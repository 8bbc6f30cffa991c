// Calls the function `reference` of a Python file, in a Python process of its own.
#include "oracle/python_reference.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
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
#include "report/json.h"

namespace tilewright {
namespace {

std::string python_program() {
  const char* chosen = std::getenv("TILEWRIGHT_PYTHON");
  return chosen != nullptr && *chosen != '\0' ? chosen : "python3";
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

  /// Throws the child's error, if that is its answer.
  Json receive_answer() {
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
  Process process_;
  int socket_;
};

Json parameters_json(const std::vector<Parameter>& parameters, const std::vector<Argument>& given) {
  Json list = Json::array();
  for (int index = 0; index < std::ssize(parameters); ++index) {
    list.push_back({{"name", parameters[index].name},
                    {"list", parameters[index].presence == Presence::Dynamic},
                    {"count", std::ranges::count(given, index, &Argument::parameter)}});
  }
  return list;
}

}  // namespace

std::string describe_call(const Signature& signature, const Case& one,
                          std::span<const Tensor> inputs) {
  Json call = {{"inputs", parameters_json(signature.inputs, one.inputs)},
               {"outputs", parameters_json(signature.outputs, one.outputs)},
               {"tensors", Json::array()},
               {"attributes", Json::object()}};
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
  python->receive_answer();
  return [python, signature](const Case& one, std::span<const Tensor> inputs) {
    const std::string call = describe_call(signature, one, inputs);
    python->send_message(call.data(), call.size());
    for (const Tensor& input : inputs) python->send_message(input.data.data(), input.data.size());
    const Json answer = python->receive_answer();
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
