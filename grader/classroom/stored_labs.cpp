#include "classroom/stored_labs.hpp"

#include "base/hash.hpp"
#include "classroom/stored_json.hpp"

namespace warplab::classroom {

GradedLab graded_lab_of(const Lab& lab, const Store& store) {
  const std::string skeleton = read_source_or_empty(lab.folder / "kernel.cu");
  const std::string hash = sha256(skeleton);
  store.keep_file(hash, skeleton);
  return {lab.id, lab.title, lab.points, lab.target, hash};
}

StoredLabs load_stored_labs(const Store& store) {
  StoredLabs stored_labs;
  for (const fs::path& file : files_with_extension(store.folder() / "labs", ".json")) {
    if (file.filename().string().starts_with('.')) continue;
    load_stored(file, "entries", [&](const Json& json) { json.get_to(stored_labs[file.stem()]); });
  }
  return stored_labs;
}

void save_stored_lab(const Store& store, const StoredLab& stored_lab) {
  store.put(store.folder() / "labs" / (stored_lab.lab.id + ".json"), stored_text(stored_lab));
}

}  // namespace warplab::classroom
