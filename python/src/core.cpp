// The extension module under the Python package. Values cross as flags, JSON and bytes.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tuple>
#include <utility>

#include "base/installation.h"
#include "io/options.h"
#include "oracle/python_reference.h"
#include "session.h"

namespace nb = nanobind;

namespace tilewright::python {
namespace {

using Bytes = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using OwnedBytes = nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>>;
/// A type, a shape and the data.
using Given = std::tuple<std::string, Shape, Bytes>;
using Inputs = std::vector<std::tuple<std::string, Given>>;

Tensor to_tensor(const Given& given) {
  const auto& [dtype, shape, bytes] = given;
  const auto* start = reinterpret_cast<const std::byte*>(bytes.data());
  Tensor tensor{parse_dtype(dtype), shape, {start, start + bytes.size()}};
  if (std::ssize(tensor.data) != byte_count(tensor.dtype, shape)) {
    throw BadInput(
        tr("a tensor's data does not have the size of its shape", "张量的数据大小与其形状不符"));
  }
  return tensor;
}

OwnedBytes to_array(std::vector<std::byte> data) {
  auto* held = new std::vector<std::byte>(std::move(data));
  held->reserve(1);  // An empty array needs an address too.
  const nb::capsule owner(
      held, [](void* pointer) noexcept { delete static_cast<std::vector<std::byte>*>(pointer); });
  return {held->data(), {held->size()}, owner};
}

nb::list take_outputs(const Reply& reply) {
  nb::list outputs;
  for (auto& [name, tensor] : std::exchange(reply.of_operator().outputs, {})) {
    outputs.append(nb::make_tuple(name, std::string(name_of(tensor.dtype)), tensor.shape,
                                  to_array(std::move(tensor.data))));
  }
  return outputs;
}

Reference to_reference(const nb::object& function, const Signature& signature) {
  if (function.is_none()) return {};
  return [&function, &signature](const Case& one, std::span<const Tensor> inputs) {
    const nb::gil_scoped_acquire locked;
    nb::list buffers;
    for (const Tensor& input : inputs) buffers.append(to_array(input.data));
    std::vector<Tensor> outputs;
    for (const nb::handle output : function(describe_call(signature, one, inputs), buffers)) {
      outputs.push_back(output.is_none() ? Tensor{} : to_tensor(nb::cast<Given>(output)));
    }
    return outputs;
  };
}

Reply execute(Session& session, const std::string& command, const Flags& flags,
              const std::optional<Inputs>& inputs, const nb::object& reference) {
  commands::Request request{flags};
  if (inputs) {
    request.keep_outputs = true;
    request.tensors = [&inputs] {
      std::vector<Named<Tensor>> tensors;
      for (const auto& [name, given] : *inputs) tensors.push_back({name, to_tensor(given)});
      return tensors;
    };
  }
  request.reference = to_reference(reference, session.signature());
  request.on_progress = [](const Progress& /*progress*/) {
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  const nb::gil_scoped_release unlocked;
  return session.execute(command, request);
}

/// Each keyword that the command takes, with its flag and whether that is a switch.
nb::dict keywords(const std::string& command) {
  nb::dict found;
  for (const Option* option : options_of(command)) {
    if (option->key.empty()) continue;
    found[std::string(option->key).c_str()] =
        nb::make_tuple(std::string(option->flag), option->value.empty());
  }
  return found;
}

void set_error(const Raised& failure) {
  const nb::object error =
      nb::module_::import_("tilewright._errors").attr("error_of")(failure.message, failure.json);
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

void raise_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Raised& failure) {
    set_error(failure);
  } catch (const Error& error) {
    set_error(raised(error.failure(), {}));
  }
}

}  // namespace
}  // namespace tilewright::python

NB_MODULE(_core, module) {
  using namespace tilewright;
  using namespace tilewright::python;
  const auto unlocked = nb::call_guard<nb::gil_scoped_release>();

  nb::register_exception_translator(raise_error);
  module.attr("version") = TILEWRIGHT_VERSION;
  module.def("set_root", [](const std::string& root) { set_installation_root(root); });

  module.def("keywords", &keywords);
  module.def("locale_is_chinese", [] { return language_for({}) == Language::Chinese; });

  nb::class_<Reply>(module, "Reply")
      .def("json", &Reply::json)
      .def("text", &Reply::text)
      .def("svg", &Reply::svg, nb::arg("language").none())
      .def("finding_text", &Reply::finding_text)
      .def("take_outputs", &take_outputs);
  module.def("execute", [](const std::string& command, const Flags& flags) {
    return Reply(command, {flags});
  });

  nb::class_<Session>(module, "Session", nb::is_weak_referenceable())
      .def(nb::init<const Flags&>(), unlocked)
      .def("signature", &Session::signature_json)
      .def("after_fork", &Session::after_fork)
      .def("execute", &execute, nb::arg("command"), nb::arg("flags"), nb::arg("inputs").none(),
           nb::arg("reference").none())
      .def("html", &Session::html, nb::arg("reply"), nb::arg("finding").none(), unlocked);
}
