// Reads untrusted zips into memory. Nothing is ever unpacked to the disk.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>

#include "base/files.hpp"

namespace warplab::classroom {

// An entry of a zip or a folder that is not itself a folder.
struct InputFile {
  enum Type : uint8_t { kFile, kLink, kSpecial };

  std::string path;
  Type type = kFile;
  // Returns nothing if there are more than `most_bytes`, whatever size the entry claims to have.
  std::function<std::optional<std::string>(size_t most_bytes)> read;
};

// This is not a Fault, since a student's own zip may be the bad one.
struct BadZip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Visitor = std::function<void(const InputFile&)>;

// These, and an item's `read`, throw BadZip.
void visit_zip_file(const fs::path& file, size_t most_entries, const Visitor& visit);
void visit_zip_bytes(std::string_view bytes, size_t most_entries, const Visitor& visit);

}  // namespace warplab::classroom
