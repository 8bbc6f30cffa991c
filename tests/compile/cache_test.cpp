// The cache after failures, and what it deletes.
#include "compile/cache.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/file.h"

namespace tilewright::compile {
namespace {

namespace fs = std::filesystem;

class CacheTest : public testing::Test {
 protected:
  CacheTest() { setenv("TILEWRIGHT_CACHE_DIR", mkdtemp(root_.data()), 1); }
  ~CacheTest() override { fs::remove_all(root_); }

  std::string obtain(const std::string& name) {
    return Cache().obtain(name, [&](const std::string&, const std::string& product) {
      write_file(product, std::to_string(++made_));
    });
  }

  static void age(const std::string& path, int days) {
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::days(days));
  }

  std::string root_ = testing::TempDir() + "cache-XXXXXX";
  int made_ = 0;
};

TEST_F(CacheTest, AFullDiskIsNamed) {
  const auto fill = [](const std::string&, const std::string&) { write_file("/dev/full", "x"); };
  try {
    (void)Cache().obtain("a", fill);
    FAIL();
  } catch (const NoVerdict& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("the disk is full")) << error.what();
  }
}

TEST_F(CacheTest, AFailedOrHalfPublishedEntryIsMadeAgain) {
  const auto fail = [](const std::string&, const std::string& product) {
    write_file(product, "half");
    throw std::runtime_error("failed");
  };
  EXPECT_THROW((void)Cache().obtain("a", fail), std::runtime_error);
  const std::string path = obtain("a");
  EXPECT_EQ(try_read_text(obtain("a")), "1");
  fs::remove(path + ".sum");
  EXPECT_EQ(try_read_text(obtain("a")), "2");
  fs::remove(path);
  fs::create_directories(path + "/in the way");
  EXPECT_EQ(try_read_text(obtain("a")), "3");
}

TEST_F(CacheTest, PruningSparesWhatIsUsedAndWhatIsNotItsOwn) {
  const std::string unused = obtain("unused.so");
  const std::string used = obtain("used.so");
  const std::string killed = folder_of(used) + "/scratch-killed";
  const std::string running = folder_of(used) + "/scratch-running";
  const std::string foreign = root_ + "/notes";
  for (const std::string& folder : {killed, running, foreign}) fs::create_directory(folder);
  for (const std::string& path : {unused + ".sum", used, used + ".sum", killed, foreign})
    age(path, 31);
  obtain("used.so");
  Cache().prune();
  for (const std::string& path : {unused, killed}) EXPECT_FALSE(fs::exists(path)) << path;
  for (const std::string& path : {used, running, foreign}) EXPECT_TRUE(fs::exists(path)) << path;
}

}  // namespace
}  // namespace tilewright::compile
