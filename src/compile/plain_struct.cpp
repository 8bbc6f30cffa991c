// Reads the fields of a plain tiling struct from its source, since C++ cannot list them.
#include <algorithm>

#include "base/round_up.h"
#include "compile/tiling_struct.h"

namespace tilewright::compile {
namespace {

using host::FieldKind;

struct Scalar {
  std::string_view name;
  FieldKind kind;
  size_t bytes;
};

constexpr Scalar kScalars[] = {
    {"uint8_t", FieldKind::Unsigned, 1},  {"uint16_t", FieldKind::Unsigned, 2},
    {"uint32_t", FieldKind::Unsigned, 4}, {"uint64_t", FieldKind::Unsigned, 8},
    {"unsigned", FieldKind::Unsigned, 4}, {"size_t", FieldKind::Unsigned, 8},
    {"int8_t", FieldKind::Signed, 1},     {"int16_t", FieldKind::Signed, 2},
    {"int32_t", FieldKind::Signed, 4},    {"int64_t", FieldKind::Signed, 8},
    {"int", FieldKind::Signed, 4},        {"char", FieldKind::Signed, 1},
    {"float", FieldKind::Floating, 4},    {"double", FieldKind::Floating, 8},
    {"bool", FieldKind::Bool, 1},
};

class Reader {
 public:
  /// No field is aligned to more than `packing` bytes.
  Reader(const IncludeSet& sources, size_t packing) : sources_(sources), packing_(packing) {}

  std::optional<TilingStruct> read(std::string_view name, int depth = 0) {
    constexpr int kMostDepth = 8;
    const auto open = sources_.find_struct(name);
    if (!open || depth > kMostDepth) return {};
    const Tokens tokens = open->file->tokens;
    const size_t close = closing(tokens, open->at);
    TilingStruct layout{std::string(name)};
    for (size_t start = open->at + 1, end = start; end < close; end = closing(tokens, end) + 1) {
      if (tokens[end] == ":" && end == start + 1) start = end + 1;
      if (tokens[end] != ";") continue;
      if (end > start && !add_members(layout, tokens.subspan(start, end - start), depth)) return {};
      start = end + 1;
    }
    layout.bytes = round_up(layout.bytes, layout.alignment);
    return layout;
  }

 private:
  /// A field of this type, with no name yet.
  std::optional<TilingField> field_of(std::string_view type, int depth) {
    if (const auto* scalar = std::ranges::find(kScalars, type, &Scalar::name);
        scalar != std::end(kScalars)) {
      return TilingField{"", scalar->kind, 0, scalar->bytes};
    }
    for (const TokenRef& name : sources_.find(type)) {
      if (name.near(-1) != "enum" && name.near(-2) != "enum") continue;
      return field_of(name.near(1) == ":" && name.near(2) != type ? name.near(2) : "int", depth);
    }
    auto nested = read(type, depth + 1);
    if (!nested) return {};
    return TilingField{
        "", FieldKind::Struct, 0, nested->bytes, 1, false, std::make_shared<TilingStruct>(*nested)};
  }

  /// `T a, b[2] = {}`.
  bool add_members(TilingStruct& layout, Tokens member, int depth) {
    if (member[0] == "static" || member[0] == "using" || member[0] == "typedef") return true;
    while (text_at(member, 1) == "::") member = member.subspan(2);
    const auto type = field_of(text_at(member, 0), depth);
    if (!type) return false;
    for (const Tokens declarator : split_at_commas(member.subspan(1))) {
      TilingField field = *type;
      field.name = declarator[0].text;
      size_t at = 1;
      for (; text_at(declarator, at) == "["; at = closing(declarator, at) + 1) {
        const auto length =
            sources_.evaluate(declarator.subspan(at + 1, closing(declarator, at) - at - 1));
        if (!length) return false;
        field.count *= *length;
        field.array = true;
      }
      if (at < declarator.size() && declarator[at] != "=" && declarator[at] != "{") return false;
      const size_t alignment =
          std::min(packing_, field.nested ? field.nested->alignment : field.element_bytes);
      field.offset = round_up(layout.bytes, alignment);
      layout.bytes = field.offset + field.element_bytes * field.count;
      layout.alignment = std::max(layout.alignment, alignment);
      layout.fields.push_back(field);
    }
    return true;
  }

  const IncludeSet& sources_;
  size_t packing_;
};

}  // namespace

std::optional<TilingStruct> plain_struct(const IncludeSet& sources, std::string_view name,
                                         size_t bytes) {
  // The size that the compiler gave the struct confirms this reading, and tells its #pragma pack.
  for (const size_t packing : {8, 4, 2, 1}) {
    auto layout = Reader(sources, packing).read(name);
    if (layout && layout->bytes == bytes) return layout;
  }
  return {};
}

}  // namespace tilewright::compile
