// Reads the kit's TOML files. Nothing is guessed: whatever is not understood is a Fault that gives
// the file and the line.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/files.hpp"

namespace warplab {

// A value in a TOML file, with the name by which messages refer to it.
class Setting {
 public:
  using Names = std::vector<std::string_view>;

  // Loads a whole file. It may have only the given keys, and its `format` must be at most
  // `newest_format`.
  static Setting load(const fs::path& file, int newest_format, const Names& keys);

  // Returns a text that is the same for all files with the same values, whatever their comments,
  // order and layout. `left_out` names keys to ignore, such as "speed.target".
  static std::string canonical_text(const fs::path& file, const Names& left_out);

  // Throws the Fault "FILE:LINE: NAME must DEMAND".
  [[noreturn]] void must(std::string_view demand) const;

  bool is_table() const;
  bool is_text() const;
  void allow_only(const Names& keys) const;
  std::optional<Setting> find(std::string_view key) const;
  Setting operator[](std::string_view key) const;
  std::vector<Setting> list() const;
  std::vector<Setting> one_or_more() const;  // a value that is no list counts as a list of one
  std::vector<std::string> keys() const;

  int64_t whole_number(int64_t least, int64_t most = INT64_MAX) const;
  double number_above(double bound) const;
  double number_from(double least) const;
  bool truth() const;
  std::string text() const;
  std::string name_or_number() const;  // a whole number comes back as its digits
  std::string date_or_text() const;    // a TOML date or time comes back as it was typed
  size_t one_of(const Names& choices) const;

 private:
  struct Node;  // keeps the TOML library, which is slow to compile, out of this header

  explicit Setting(Node node);

  std::shared_ptr<const Node> node_;
};

}  // namespace warplab
