#include "classroom/stored_labs.hpp"

#include "classroom/stored_json.hpp"
#include "system/hash.hpp"

namespace warplab::classroom {

GradedLab graded_lab_of(const Lab& lab, const Store& store) {
  const std::string skeleton = text_to_quote(lab.folder / "kernel.cu");
  const std::string hash = sha256(skeleton);
  store.keep_file(hash, skeleton);
  return {lab.id, lab.title, lab.points, lab.target, hash};
}

Sheets load_sheets(const Store& store) {
  Sheets sheets;
  for (const fs::path& file : files_with_extension(store.folder() / "labs", ".json")) {
    if (file.filename().string().starts_with('.')) continue;
    load_stored(file, "entries", [&](const Json& json) { json.get_to(sheets[file.stem()]); });
  }
  return sheets;
}

void save_sheet(const Store& store, const Sheet& sheet) {
  store.put(store.folder() / "labs" / (sheet.lab.id + ".json"), stored_text(sheet));
}

}  // namespace warplab::classroom
