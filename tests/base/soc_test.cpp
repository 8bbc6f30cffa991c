// Which chips an operator's AddConfig names mean, and a platform that reports other figures.
#include "base/soc.h"

#include <gtest/gtest.h>

namespace tilewright {
namespace {

std::string_view default_for(const std::vector<std::string>& families) {
  const Soc* soc = default_soc(families);
  return soc != nullptr ? soc->name : "none";
}

TEST(Soc, TheDefaultIsThe910B1OrElseTheFirstThatRuns) {
  EXPECT_EQ(default_for({}), "Ascend910B1");
  EXPECT_EQ(default_for({"ascend310b", "ascend910b"}), "Ascend910B1");
  EXPECT_EQ(default_for({"ascend950", "unheard_of", "ascend310p", "ascend910"}), "Ascend310P3");
  EXPECT_EQ(default_for({"ascend910_95"}), "none");
}

TEST(Soc, AFamilyListsEachOfItsChipsOnce) {
  const std::vector<const Soc*> chips =
      socs_of(std::vector<std::string>{"ascend910b", "ascend910b"});
  EXPECT_EQ(chips.size(), 6);
  for (const Soc* chip : chips) EXPECT_EQ(chip->arch, Arch::A2) << chip->name;
}

TEST(Soc, TheScratchAreaMovesWithTheSizeOfUb) {
  const Soc soc = Platform{"910b", 6, 100000}.resolve();
  EXPECT_EQ(soc.cores, 6);
  EXPECT_EQ(soc.ub_limit, 100256);
  EXPECT_EQ(soc.ub_scratch, 100256 - 8192);
}

}  // namespace
}  // namespace tilewright
