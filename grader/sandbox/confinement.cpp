#include "sandbox/confinement.hpp"

#include "sandbox/file_rules.hpp"
#include "sandbox/software.hpp"

namespace warplab {

std::optional<std::string> confinement_gap(const std::vector<fs::path>& secrets) {
  if (!FileRules::available())
    return "this kernel offers no Landlock (Linux 5.13 or later, with it enabled), so a submission "
           "could read and write whatever you can";

  for (const fs::path& folder : software_folders()) {
    std::error_code error;
    const fs::path readable = fs::canonical(folder, error);
    if (error) continue;
    for (const fs::path& secret : secrets) {
      if (is_inside(fs::weakly_canonical(fs::absolute(secret), error), readable))
        return secret.string() + " lies inside " + folder.string() +
               ", which submissions may read because it holds installed software";
    }
  }
  return std::nullopt;
}

}  // namespace warplab
