// What one end of a channel sends, the other receives.
#include "protocol/channel.h"

#include <gtest/gtest.h>
#include <sys/socket.h>

#include <memory>
#include <thread>

#include "base/rule_table.h"
#include "base/rules.h"

namespace tilewright {
namespace {

template <class Message>
Message round_trip(const Message& message) {
  int ends[2];
  EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  const Channel near(ends[0]);
  const Channel far(ends[1]);
  const std::jthread sender([&] { EXPECT_TRUE(near.send(message)); });
  Message received;
  EXPECT_TRUE(far.receive(received));
  return received;
}

TEST(Channel, CarriesACaseWithMoreDataThanASocketHolds) {
  Case one{.platform = {"Ascend310P3", 3}, .depth = Depth::Addresses, .work_limit = 7};
  const auto data = std::make_shared<std::vector<std::byte>>(1 << 20, std::byte{5});
  one.inputs = {{.parameter = 2, .shape = Shape{3, 4}, .data = data}, {.range = {{-1, 1}}}};
  one.attributes = {true, std::string("mean"), Shape{1, -1}};
  const Case back = round_trip(Request{.cases = {one}}).cases.at(0);
  EXPECT_EQ(back.platform, one.platform);
  EXPECT_EQ(back.depth, one.depth);
  EXPECT_EQ(back.work_limit, 7);
  EXPECT_EQ(back.attributes, one.attributes);
  EXPECT_EQ(back.inputs.at(0).shape, one.inputs[0].shape);
  EXPECT_TRUE(*back.inputs.at(0).data == *data);
  EXPECT_EQ(back.inputs.at(1).range, one.inputs[1].range);
}

TEST(Channel, CarriesFindingsAndFailuresInBothLanguages) {
  Finding sent = finding<Rule::ProcessEnded>(Severity::Warning, phrase<PhraseId::ProcessExits>(7));
  sent.related = {{{"kernel.cpp", 9}, phrase<PhraseId::StoredByNothing>()}};
  Reply reply{.failure = Failure{Reason::Refused, tr("no", "不")}};
  reply.outcomes = {{.status = Status::Stopped, .findings = {sent}}};
  const Reply back = round_trip(reply);
  EXPECT_EQ(back.failure.value().reason, Reason::Refused);
  EXPECT_TRUE(back.failure.value().message == reply.failure->message);
  const Finding& received = back.outcomes.at(0).findings.at(0);
  EXPECT_TRUE(message_of(received) == message_of(sent));
  EXPECT_EQ(received.severity, Severity::Warning);
  EXPECT_EQ(received.related.at(0).location.line, 9);
}

TEST(Channel, SaysWhenTheOtherEndHasGone) {
  int ends[2];
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  const Channel near(ends[0]);
  { const Channel far(ends[1]); }
  Reply reply;
  EXPECT_FALSE(near.receive(reply));
  EXPECT_FALSE(near.send(Request{}));
}

}  // namespace
}  // namespace tilewright
