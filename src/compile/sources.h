// The user's source files, and what their includes lead to.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "base/signature.h"
#include "base/source_snapshot.h"
#include "compile/tokens.h"

namespace tilewright::compile {

/// A host program has one side, in which its host code and its kernels lie together.
enum class Side : uint8_t { Host, Kernel, Program };

using NameSet = std::set<std::string, std::less<>>;

struct SourceFile;

struct Include {
  size_t token = 0;                  ///< The name, with its quotes.
  const SourceFile* file = nullptr;  ///< The user's own, or else:
  std::string ours;                  ///< A header below ascendc/.
};

/// In preprocessed text, the file that the tokens from `first_token` on came from.
struct TokenOrigin {
  size_t first_token = 0;
  std::string path;
};

/// A file as it was written, or the preprocessor's output.
struct SourceFile {
  std::string path;  ///< Absolute.
  std::string text;
  std::vector<Token> tokens;
  std::vector<Include> includes;  ///< Those of the system and those not found are left out.
  std::vector<TokenOrigin> origins;
};

/// One token of one file.
struct TokenRef {
  const SourceFile* file = nullptr;
  size_t at = 0;

  [[nodiscard]] Location location() const;
  /// The text of the token that is `offset` further on.
  [[nodiscard]] std::string_view near(int offset) const {
    return text_at(file->tokens, at + offset);
  }
  [[nodiscard]] std::vector<Tokens> arguments() const { return arguments_of(file->tokens, at); }
};

/// Some files, with all that they include under any condition, and their names indexed. Only of
/// preprocessed files does it tell what the compiler sees.
class IncludeSet {
 public:
  IncludeSet() = default;
  explicit IncludeSet(const std::vector<const SourceFile*>& roots);

  [[nodiscard]] const std::vector<const SourceFile*>& files() const { return files_; }
  [[nodiscard]] bool has(std::string_view name) const { return !find(name).empty(); }
  [[nodiscard]] const std::vector<TokenRef>& find(std::string_view name) const;

  [[nodiscard]] const auto& names() const { return names_; }

  /// The value of an expression of whole numbers and of constants that these files define.
  [[nodiscard]] std::optional<uint64_t> evaluate(Tokens expression) const;

  /// The `{` that opens the first definition of a struct or class of this name.
  [[nodiscard]] std::optional<TokenRef> find_struct(std::string_view name) const;

 private:
  std::vector<const SourceFile*> files_;
  std::map<std::string_view, std::vector<TokenRef>> names_;
};

/// Reads each file once, so that what is hashed is what is compiled.
class Sources {
 public:
  Sources(const ProjectOptions& options, Side side);

  /// Throws BadInput if the file cannot be read.
  const SourceFile& load(const std::string& path);

  /// Ask this about the user's files, and never the disk.
  [[nodiscard]] SourceSnapshot& snapshot() const { return *snapshot_; }

  /// Of files that the compiler reads by itself. Throws BadInput if one has changed meanwhile.
  [[nodiscard]] std::string digest_of_unchanged(const std::vector<std::string>& paths) const;

  /// As shared_folders.h finds them.
  [[nodiscard]] const std::vector<std::string>& shared() const { return shared_; }
  /// The lines that define the macros of -D.
  [[nodiscard]] const std::string& defines() const { return defines_; }
  [[nodiscard]] Side side() const { return side_; }
  [[nodiscard]] const std::vector<std::string>& search_path() const { return search_path_; }

 private:
  void resolve_includes(SourceFile& file);
  [[nodiscard]] std::string find_in_repository(const std::string& name) const;
  [[nodiscard]] std::string first_file(const std::vector<std::string>& folders,
                                       const std::string& name) const;

  std::shared_ptr<SourceSnapshot> snapshot_;
  Side side_;
  std::string dir_;
  std::string defines_;
  std::vector<std::string> search_path_;
  std::vector<std::string> shared_;
  std::map<std::string, std::unique_ptr<SourceFile>> files_;
};

/// The header of ours that every file of this side starts with.
std::string prelude_of(Side side);

/// Our header for one of the vendor's, which go by many names. Empty if we have none.
std::string our_header(std::string_view name, Side side);

}  // namespace tilewright::compile
