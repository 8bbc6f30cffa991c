// The extension module under the Python package. Values cross as flags, JSON and bytes.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tuple>
#include <utility>

#include "base/installation.h"
#include "base/text.h"
#include "oracle/python_reference.h"
#include "session.h"

namespace nb = nanobind;

namespace tilewright::python {
namespace {

using Bytes = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using OwnedBytes = nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>>;
/// A type, a shape and the data.
using Given = std::tuple<std::string, Shape, Bytes>;

Tensor to_tensor(const Given& given) {
  const auto& [dtype, shape, bytes] = given;
  const auto* start = reinterpret_cast<const std::byte*>(bytes.data());
  Tensor tensor{parse_dtype(dtype), shape, {start, start + bytes.size()}};
  if (std::ssize(tensor.data) != byte_count(tensor.dtype, shape)) {
    throw BadInput("a tensor's data does not have the size of its shape");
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

nb::tuple run(Session& session, const Flags& flags,
              const std::vector<std::tuple<std::string, Given>>& inputs) {
  std::vector<Named<Tensor>> tensors;
  tensors.reserve(inputs.size());
  for (const auto& [name, given] : inputs) tensors.push_back({name, to_tensor(given)});
  RunResult result;
  {
    const nb::gil_scoped_release unlocked;
    result = session.run(flags, std::move(tensors));
  }
  nb::list outputs;
  for (auto& [name, tensor] : result.outputs) {
    outputs.append(nb::make_tuple(name, std::string(name_of(tensor.dtype)), tensor.shape,
                                  to_array(std::move(tensor.data))));
  }
  return nb::make_tuple(outputs, result.report);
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

std::shared_ptr<Report> check(Session& session, const Flags& flags, const nb::object& reference,
                              std::optional<int64_t> budget) {
  CheckOptions options;
  options.budget = budget.value_or(options.budget);
  options.reference = to_reference(reference, session.signature());
  options.progress = [](const Progress& /*progress*/) {
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  const nb::gil_scoped_release unlocked;
  return session.check(flags, options);
}

void raise_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const char* name = error.exit() == Exit::BadInput ? "BadInput" : "NoVerdict";
    const nb::object type = nb::module_::import_("tilewright._errors").attr(name);
    PyErr_SetString(type.ptr(), to_utf8(error.what()).c_str());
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

  nb::class_<PlanView>(module, "Plan")
      .def(nb::init<const Flags&>())
      .def("json", &PlanView::json)
      .def("text", &PlanView::text)
      .def("svg", &PlanView::svg, nb::arg("language").none());

  nb::class_<Report>(module, "Report")
      .def("json", &Report::json)
      .def("text", &Report::text)
      .def("finding_text", &Report::finding_text)
      .def("no_verdict", &Report::no_verdict);

  nb::class_<Session>(module, "Session")
      .def(nb::init<const std::string&, const Flags&>(), unlocked)
      .def("signature", &Session::signature_json)
      .def("run", &run)
      .def("check", &python::check, nb::arg("flags"), nb::arg("reference").none(),
           nb::arg("budget").none())
      .def("html", &Session::html, nb::arg("report"), nb::arg("finding").none(), unlocked);
}
