// Keeps docs/api-support.md true to the machine's tables and to the headers.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "machine/vector/row_calls.h"
#include "machine/vector/support.h"
#include "simd/kernels.h"

namespace tilewright::machine {
namespace {

const std::filesystem::path kRoot = TILEWRIGHT_SOURCE_DIR;

std::string read(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// The text from a heading to the next one.
std::string section(const std::string& heading) {
  const std::string page = read(kRoot / "docs/api-support.md");
  const size_t begin = page.find("## " + heading + "\n");
  return begin == std::string::npos ? "" : page.substr(begin, page.find("\n#", begin) - begin);
}

constexpr const char* kShortNames[] = {"",    "f16", "bf16", "f32", "f64", "s4",  "s8",  "s16",
                                       "s32", "s64", "u8",   "u16", "u32", "u64", "bool"};

std::string cell(Types types) {
  std::string text = types == types_of(DType::None) ? " yes" : "";
  for (size_t i = 1; i < std::size(kShortNames); ++i) {
    text += (types >> i & 1U) != 0 ? std::string(" ") + kShortNames[i] : "";
  }
  return (text.empty() ? " -" : text) + " |";
}

/// Rows for A2, 310B, 310P and 910, with one row for all calls that have the same support.
class Table {
 public:
  void add(const std::string& name, const Support& support) {
    auto row = std::ranges::find(rows_, support, &Row::support);
    if (row == rows_.end()) {
      row = rows_.insert(row, {support, ""});
    }
    const std::string plain = name.substr(0, name.find_first_of(" <"));
    const std::string remark =
        name.ends_with("<Pattern>") ? " with a pattern" : name.substr(plain.size());
    const std::string shown = "`" + plain + "`" + remark;
    if (row->names.find(shown) == std::string::npos) {
      row->names += (row->names.empty() ? "" : ", ") + shown;
    }
  }

  [[nodiscard]] std::string text() const {
    std::string text = "|---|---|---|---|---|\n";
    for (const auto& [support, names] : rows_) {
      text += "| " + names + " |" + cell(support[Arch::A2]) + cell(support[Arch::A310B]) +
              cell(support[Arch::A310P]) + cell(support[Arch::A910]) + "\n";
    }
    return text;
  }

 private:
  struct Row {
    Support support;
    std::string names;
  };
  std::vector<Row> rows_;
};

void expect_table(const std::string& heading, const std::string& table) {
  const std::string text = section(heading) + "\n";
  EXPECT_NE(text.find(table + "\n"), std::string::npos)
      << "The table under '" << heading << "' should end in\n"
      << table << "END";
}

TEST(SupportPage, ListsTheElementwiseCalls) {
  Table basic;
  Table high_level;
  for (const LaneCall& call : kLaneCalls) {
    const bool with_scalar = call.op == abi::LaneOp::SelectScalar;
    if (call.op != abi::LaneOp::Cast) {
      (call.has(kHighLevel) ? high_level : basic)
          .add(with_scalar ? "Select with a scalar" : call.name, call.support);
    }
  }
  for (const char* name : {"ReduceSum", "ReduceMax", "ReduceMin", "ReduceRepeat", "ReduceDataBlock",
                           "ReducePairElem"}) {
    basic.add(name, kReduceSupport);
  }
  expect_table("Basic calls", basic.text());
  expect_table("High-level elementwise calls", high_level.text());
}

TEST(SupportPage, ListsTheCallsOnRows) {
  Table table;
  for (const auto calls : {arrange_calls(), compound_calls()}) {
    for (const RowCall& call : calls) {
      table.add(call.name, call.support);
    }
  }
  expect_table("Calls that rearrange or work on rows", table.text());
}

std::string modes_cell(unsigned modes) {
  std::string text;
  for (int i = 0; i < 7; ++i) {
    text += (modes >> i & 1U) != 0 ? std::string(1, "NRFCATO"[i]) : "";
  }
  return " " + (text.empty() ? "-" : text) + " |";
}

TEST(SupportPage, ListsTheCastsAndEachHasAKernel) {
  std::string table = "|---|---|---|---|---|\n";
  for (size_t i = 0; i < std::size(kShortNames) * std::size(kShortNames); ++i) {
    const auto source = static_cast<DType>(i / std::size(kShortNames));
    const auto dst = static_cast<DType>(i % std::size(kShortNames));
    EXPECT_EQ(cast_modes(Arch::A2, dst, source) != 0,
              simd::resolve_kernel(abi::LaneOp::Cast, dst, source) != nullptr);
    if (cast_modes(Arch::A2, dst, source) != 0) {
      table += std::string("| ") + kShortNames[int(source)] + " to " + kShortNames[int(dst)] + " |";
      for (const Arch arch : {Arch::A2, Arch::A310B, Arch::A310P, Arch::A910}) {
        table += modes_cell(cast_modes(arch, dst, source));
      }
      table += "\n";
    }
  }
  expect_table("Cast", table);
}

TEST(SupportPage, EveryListedTypeHasAKernel) {
  using enum abi::LaneOp;
  for (const LaneCall& call : kLaneCalls) {
    Types types = 0;
    for (const Arch arch : kAllArchs) types |= call.support[arch];
    const bool has_routine =
        call.op == CreateVecIndex || call.op == Arange || call.op == CastDequant;
    for (size_t source = 0; source < std::size(kDTypeBits) && !has_routine; ++source) {
      bool found = false;
      for (size_t dst = 0; dst < std::size(kDTypeBits); ++dst) {
        found = found || simd::resolve_kernel(call.op, DType(dst), DType(source)) != nullptr;
      }
      EXPECT_TRUE(found || (types >> source & 1U) == 0) << call.name << " of type " << source;
    }
  }
}

/// The identifiers in `text`. If `quoted`, only those that stand alone between backquotes.
std::set<std::string> words_of(const std::string& text, bool quoted) {
  std::set<std::string> words;
  std::string word;
  char before = ' ';
  for (const char c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      word += c;
      continue;
    }
    if (!word.empty() && (!quoted || (before == '`' && c == '`'))) {
      words.insert(word);
    }
    word.clear();
    before = c;
  }
  return words;
}

TEST(SupportPage, NamesAreDeclaredOrNotAsItSays) {
  std::string code;
  for (const LaneCall& call : kLaneCalls) code += std::string(call.name) + "\n";
  for (const auto& file :
       std::filesystem::directory_iterator(kRoot / "ascendc/tilewright_kernel")) {
    std::istringstream lines(read(file));
    for (std::string line; std::getline(lines, line);) {
      code += line.substr(0, line.find("//")) + "\n";
    }
  }
  const auto declared = words_of(code, false);
  for (const char* heading :
       {"Basic calls", "High-level elementwise calls", "Calls that rearrange or work on rows",
        "Other calls", "Not declared"}) {
    const auto names = words_of(section(heading), true);
    EXPECT_FALSE(names.empty()) << heading;
    for (const std::string& name : names) {
      EXPECT_EQ(declared.contains(name), std::string(heading) != "Not declared") << name;
    }
  }
}

}  // namespace
}  // namespace tilewright::machine
