// The picture value: its marks, its folds, and what it makes of a trace.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "base/rules.h"
#include "report/check_page.h"
#include "report/picture/panel.h"
#include "report/picture/render.h"
#include "report/picture/sources.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

int64_t element_of(const Tile& tile, int64_t index) {
  return tile.offset + index / tile.length * tile.pitch + index % tile.length;
}

bool has_mark(const Piece& piece, Mark mark, int64_t index) {
  return std::ranges::any_of(piece.marks, [&](const Stretch& stretch) {
    return stretch.mark == mark && stretch.range.holds(index);
  });
}

Work random_work(std::mt19937& random) {
  const auto below = [&](int64_t bound) { return static_cast<int64_t>(random() % bound); };
  Work work{{1 + below(200)}, DType::Float32, 8};
  work.cores.resize(1 + below(12));
  for (CoreWork& core : work.cores) {
    for (int64_t runs = below(3); runs > 0; --runs) {
      core.runs.push_back(
          {{below(200) - 5, 1 + below(6), 1 + below(3), below(9)}, 1 + below(7), below(20)});
    }
  }
  return work;
}

std::map<int64_t, int> count_copies(const Work& work) {
  std::map<int64_t, int> copies;
  for (const CoreWork& core : work.cores) {
    for (const Run& run : core.runs) {
      for (int64_t at = 0; at < run.count * run.tile.size(); ++at) {
        ++copies[element_of(run.tile, at % run.tile.size()) + at / run.tile.size() * run.step];
      }
    }
  }
  return copies;
}

TEST(Panel, MarksAgreeWithCountingEveryElement) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const Work work = random_work(random);
    std::map<int64_t, int> copies = count_copies(work);
    const Panel panel = make_panel("", work);
    const Range tensor{0, panel.length};
    const Range blocks{0, (panel.length + 7) / 8 * 8};
    for (int64_t at = 0; at < panel.length; ++at) {
      ASSERT_EQ(panel.cells[at].core != kNoCore, copies[at] > 0);
      ASSERT_EQ(panel.cells[at].overlap, copies[at] > 1);
    }
    int64_t cores = 0;
    for (const Lane& lane : panel.lanes) {
      cores += lane.slot.count;
      int64_t tiles = 0;
      for (const Piece& piece : lane.pieces) {
        tiles += piece.slot.count;
        for (int64_t index = 0; index < piece.tile.size() && !piece.slot.folded(); ++index) {
          const int64_t at = element_of(piece.tile, index);
          ASSERT_EQ(has_mark(piece, Mark::Overlap, index), tensor.holds(at) && copies[at] > 1);
          ASSERT_EQ(has_mark(piece, Mark::Padding, index), blocks.holds(at) && !tensor.holds(at));
          ASSERT_EQ(has_mark(piece, Mark::Overrun, index), !blocks.holds(at));
        }
      }
      ASSERT_EQ(tiles, lane.slot.folded() ? 0 : lane.tiles);
    }
    ASSERT_EQ(cores, std::ssize(work.cores));
  }
}

TEST(Panel, CoresThatTakeTurnsAllShowInTheStrip) {
  Work work{{864 * 64 * 1000}, DType::Float16, 16};
  for (int64_t core = 0; core < 4; ++core) {
    work.cores.push_back({Role::None, {{{core * 16, 16}, 864 * 1000, 64}}});
  }
  const Panel panel = make_panel("", work);
  for (int64_t core = 0; core < 4; ++core)
    EXPECT_GT(std::ranges::count(panel.cells, core, &Cell::core), 100);
}

/// 48 cores, each of which stores 1000 tiles of 64 float16 elements.
Outcome striped_outcome(const std::string& name) {
  Outcome outcome;
  outcome.tensors = {{name, true, ShapeSource::Given, {DType::Float16, {48 * 64000}}}};
  outcome.tiling = Tiling{.block_dim = 48, .fields = {{name, name}}};
  for (int64_t core = 0; core < 48; ++core) {
    outcome.trace.cores.push_back({{{.store = true,
                                     .offset = core * 128000,
                                     .bytes = 128,
                                     .times = 1000,
                                     .step = 128,
                                     .file = name}},
                                   {{name, 0, 1 << 20}}});
  }
  return outcome;
}

TEST(Picture, AFaultIsNeverFoldedAway) {
  const Outcome outcome = striped_outcome("y");
  const int64_t at = 20 * 64000 + 500 * 64 + 3;
  const Finding finding{.range = ElementRange{"y", at, at + 2}};
  const Picture picture = picture_of_fault({"Op", "", {}, outcome, {finding}}, Language::English);
  const std::vector<Lane>& lanes = picture.view.panels.at(0).lanes;
  ASSERT_EQ(lanes.size(), 5);
  EXPECT_EQ(lane_summary(lanes[1], picture.say), "19 more like this");
  EXPECT_EQ(lanes[2].slot.first, 20);
  const Piece& piece = lanes[2].pieces.at(3);
  EXPECT_EQ(piece.slot.first, 500);
  ASSERT_EQ(piece.marks.size(), 1);
  EXPECT_EQ(piece.marks[0].range, (Range{3, 5}));
  EXPECT_NE(to_terminal(picture).find("^^^ fault: y[1312003, 1312005)"), std::string::npos);
}

TEST(Picture, ABackwardWalkIsDrawnInAddressOrder) {
  Outcome outcome = striped_outcome("y");
  const std::string forward = to_svg(picture_of({"Op", "", {}, outcome}, Language::English));
  TracedCopy& copy = outcome.trace.cores[0].copies[0];
  copy.offset += (copy.times - 1) * copy.step;
  copy.step = -copy.step;
  EXPECT_EQ(to_svg(picture_of({"Op", "", {}, outcome}, Language::English)), forward);
}

TEST(Picture, NamesStayTextInEveryForm) {
  const std::string name = "<img src='&\"\x1b{}";
  const std::optional<Outcome> outcome = striped_outcome(name);
  Finding finding = make_finding(Rule::UsedAfterFree, Severity::Error, {name, 0, name});
  finding.kind = Kind::UbOverflow;  // For the picture of UB.
  finding.file = finding.reproduce = name;
  finding.range = ElementRange{name, 0, 1};
  finding.related = {{{name, 1}, Phrase{{}, {name}}}};
  finding.details = {verbatim(name)};
  const CheckReport report{name, "", 1, 0, {verbatim(name)}, {finding, finding}};
  const Case one;
  const Evidence evidence{{&one, 1}, {&outcome, 1}};
  for (const Language language : {Language::English, Language::Chinese}) {
    const Picture picture = picture_of({name, "", {}, *outcome, {finding}}, language);
    EXPECT_EQ(to_terminal(picture).find('\x1b'), std::string::npos);
    for (const std::string& text :
         {to_svg(picture), to_html(picture), check_html(report, evidence, language),
          findings_fragment(report, evidence, language)}) {
      EXPECT_EQ(text.find("<img"), std::string::npos);
      EXPECT_EQ(text.find("'&\""), std::string::npos);
      EXPECT_EQ(text.find('\x1b'), std::string::npos);
      EXPECT_NE(text.find("&lt;img src=&#39;&amp;&quot;\\x1b{}"), std::string::npos);
    }
  }
}

TEST(Words, LinesBreakAtSpacesAndNeverBeforeChinesePunctuation) {
  const auto bytes = [](std::string_view text) { return static_cast<double>(text.size()); };
  using Lines = std::vector<std::string>;
  EXPECT_EQ(wrapped("one two three", 7, bytes), (Lines{"one two", "three"}));
  EXPECT_EQ(wrapped("unbroken", 5, bytes), (Lines{"unbro", "ken"}));
  EXPECT_EQ(wrapped("核间均分。", 12, bytes), (Lines{"核间均", "分。"}));
}

}  // namespace
}  // namespace tilewright::picture
