// Commands as the Python package calls them.
#include "session.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "commands/operator.h"

namespace tilewright::python {
namespace {

Json parameters_json(const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) {
    list.push_back({{"name", parameter.name},
                    {"optional", parameter.presence == Presence::Optional},
                    {"list", parameter.presence == Presence::Dynamic}});
  }
  return list;
}

}  // namespace

Raised raised(const Failure& failure, const commands::Request& request) {
  const Language language = request.language();
  return {to_utf8(failure.message.in(language)),
          json_text(failure_json(failure, request.text("DIR").value_or(""), language))};
}

Reply::Reply(const std::string& command, const commands::Request& request) : asked_{request.flags} {
  static_cast<void>(asked_.language());  // An unknown language is refused before any work.
  try {
    result_ = commands::find_command(command).execute(request);
  } catch (const Error& error) {
    throw raised(error.failure(), asked_);
  }
  if (const auto failure = result_->failure()) throw raised(*failure, asked_);
}

std::string Reply::json() const { return json_text(result_->json(asked_.data_language())); }

std::string Reply::text() const { return to_utf8(result_->text(language(), Colour::Off)); }

std::string Reply::svg(const std::optional<std::string>& language) const {
  return result_->svg(language ? language_for(language) : asked_.language());
}

std::string Reply::finding_text(size_t finding) const {
  const commands::OperatorResult& result = of_operator();
  return tilewright::finding_text(result.findings().at(finding), result.dir(), Colour::Off,
                                  language());
}

commands::OperatorResult& Reply::of_operator() const {
  return dynamic_cast<commands::OperatorResult&>(*result_);
}

Session::Session(const Flags& flags) {
  const commands::Request request{flags};
  try {
    runner_ =
        commands::runner_of(request, commands::settings_of(request), commands::default_workers());
  } catch (const Error& error) {
    throw raised(error.failure(), request);
  }
}

const Signature& Session::signature() const { return runner_->signature(); }

std::string Session::signature_json() const {
  Json attributes = Json::array();
  for (const Attribute& attribute : signature().attributes) attributes.push_back(attribute.name);
  return json_text({{"name", signature().name},
                    {"inputs", parameters_json(signature().inputs)},
                    {"outputs", parameters_json(signature().outputs)},
                    {"attributes", attributes}});
}

Reply Session::execute(const std::string& command, commands::Request request) {
  const auto turn = turn_;
  const std::lock_guard lock(*turn);
  request.flags["DIR"] = {runner_->options().dir};
  request.runner = runner_;
  return {command, request};
}

std::string Session::html(const Reply& reply, std::optional<size_t> finding) {
  const auto turn = turn_;
  const std::lock_guard lock(*turn);
  return reply.of_operator().html_fragment(finding, reply.language());
}

}  // namespace tilewright::python
