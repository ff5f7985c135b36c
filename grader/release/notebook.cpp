#include "release/notebook.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/fault.hpp"
#include "release/allow_list.hpp"

namespace warplab {
namespace {

using Json = nlohmann::json;

Json text_cell(const std::string& text) {
  return {{"cell_type", "markdown"}, {"metadata", Json::object()}, {"source", text}};
}

Json code_cell(const std::string& code) {
  Json cell = text_cell(code);
  cell.update({{"cell_type", "code"}, {"execution_count", nullptr}, {"outputs", Json::array()}});
  return cell;
}

}  // namespace

std::string students_notebook(const Kit& kit, const std::vector<Lab>& labs,
                              const fs::path& folder) {
  Json notebook = Json::parse(read_template(kit, "student/labs.ipynb"), nullptr, false);
  if (!notebook.contains("cells") || !notebook["cells"].is_array())
    throw Fault("templates/student/labs.ipynb is not a notebook");
  for (const Lab& lab : labs) {
    // A kernel.cu that is there already stays, and the kit's may hold an answer by now.
    const fs::path released = folder / "labs" / lab.id / "kernel.cu";
    const std::string kernel = read_source_or_empty(
        fs::exists(fs::symlink_status(released)) ? released : lab.folder / "kernel.cu");
    for (const Json& cell :
         {text_cell(fmt::format("## {}\n\nThe handout is `handouts/{}.md`.", lab.title, lab.id)),
          code_cell(fmt::format("%%lab {}\n{}", lab.id, kernel)), code_cell("%explain " + lab.id)})
      notebook["cells"].push_back(cell);
  }
  return notebook.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warplab
