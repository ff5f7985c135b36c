#include "release/new_lab.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>
#include <sstream>

#include "base/fault.hpp"
#include "base/markup.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "course/selection.hpp"
#include "course/settings_editor.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "grade/score/speed.hpp"
#include "release/allow_list.hpp"

namespace warplab {
namespace {

constexpr int kHighestNumber = 99;

struct LabName {
  std::optional<int> number;
  std::string words;
};

LabName split_name(const std::string& name) {
  constexpr size_t kMostDigits = 9;
  const size_t digits = name.find_first_not_of("0123456789");
  if (digits == 0 || digits > kMostDigits || name[digits] != '-') return {std::nullopt, name};
  return {std::stoi(name), name.substr(digits + 1)};
}

bool is_well_formed(const std::string& words) {
  constexpr size_t kLongest = 60;
  return words.size() <= kLongest &&
         words.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos &&
         words.find_first_not_of("0123456789-") != std::string::npos && !words.starts_with('-') &&
         !words.ends_with('-');
}

std::string title_of(const std::string& words) {
  std::string title = replace_all(words, "-", " ");
  title[0] = static_cast<char>(std::toupper(title[0]));
  return title;
}

FileTree filled_templates(const Kit& kit, const std::string& id, const std::string& start,
                          const std::string& baseline) {
  const std::string card = load_course_profile(kit.root).name;
  const std::map<std::string, std::string> values = {{"id", id},
                                                     {"number", std::to_string(std::stoi(id))},
                                                     {"title", title_of(split_name(id).words)},
                                                     {"baseline", baseline},
                                                     {"card", toml_string(card)}};
  const auto filled = [&](const fs::path& name) {
    return FileEntry{fill_template(read_template(kit, fs::path("lab") / start / name), values)};
  };
  FileTree files = {{fs::path("handouts") / (id + ".md"), filled("handout.md")}};
  for (const fs::path& file : files_under(kit.root / "templates/lab" / start / "lab"))
    files[fs::path("labs") / id / file] = filled("lab" / file);
  for (const fs::path& file : files_under(kit.root / "templates/lab" / start / "solutions"))
    files[fs::path("solutions") / id / file] = filled("solutions" / file);
  return files;
}

// The words after the first line, which has the title.
std::vector<std::string> words_after_title(const std::string& handout) {
  std::istringstream text(to_plain_utf8(handout));
  text.ignore(std::ssize(handout), '\n');
  return {std::istream_iterator<std::string>(text), {}};
}

// Returns "07-prefix-max" for "7-prefix-max", or for "prefix-max" if 7 is the next free number.
std::string new_lab_id(const Kit& kit, const std::string& name) {
  const LabName wanted = split_name(name);
  if (!is_well_formed(wanted.words))
    throw Fault(
        "a lab's name is lower-case words with hyphens, such as prefix-max or 07-prefix-max");

  // A lab may take the number of an elective that the course does not have.
  std::set<fs::path> unused;
  for (const Lab& lab : all_labs(kit.root)) {
    if (lab.is_elective) unused.insert(lab.id);
  }
  for (const Lab& lab : select_labs(kit.root, {})) unused.erase(lab.id);

  int highest = 0;
  for (const fs::path& folder : fs::directory_iterator(kit.root / "labs")) {
    const LabName taken = split_name(folder.filename());
    if (!taken.number || unused.contains(folder.filename())) continue;
    if (taken.number == wanted.number || taken.words == wanted.words)
      throw Fault("there is already labs/" + folder.filename().string());
    highest = std::max(highest, *taken.number);
  }
  const int number = wanted.number.value_or(highest + 1);
  if (number < 1 || number > kHighestNumber)
    throw Fault(fmt::format("a lab's number is from 1 to {}", kHighestNumber));
  return fmt::format("{:02}-{}", number, wanted.words);
}

// Fills in templates/lab/`start`, and returns the files that it wrote. It replaces none.
std::vector<fs::path> create_lab(const Kit& kit, Grader& grader, const std::string& id,
                                 const std::string& start) {
  const FileTree draft = filled_templates(kit, id, start, "1");
  std::vector<fs::path> names;
  for (const auto& [name, file] : draft) {
    if (fs::exists(fs::symlink_status(kit.root / name)))
      throw Fault("there is already " + name.string());
    names.push_back(name);
  }

  // The baseline's time depends on the course's card, so it is modelled now.
  const ScratchFolder scratch;
  write_tree(scratch.path(), draft);
  const Lab lab = load_lab(scratch.path() / "labs" / id);
  const std::string time =
      lab.has_speed() ? baseline_microseconds(grader.grade_file(lab, lab.baseline())) : "";
  write_tree(kit.root, filled_templates(kit, id, start, time));
  return names;
}

}  // namespace

bool has_handout_of_new_lab(const Kit& kit, const Lab& lab) {
  const std::vector<std::string> words =
      words_after_title(read_source_or_empty(kit.root / "handouts" / (lab.id + ".md")));
  const std::string number = std::to_string(split_name(lab.id).number.value_or(0));
  return std::ranges::any_of(files_under(kit.root / "templates/lab"), [&](const fs::path& file) {
    return file.filename() == "handout.md" &&
           words == words_after_title(
                        fill_template(read_template(kit, "lab" / file),
                                      {{"id", lab.id}, {"number", number}, {"title", ""}}));
  });
}

ExitStatus add_lab(const NewLabRequest& request) {
  const Kit kit = find_kit();
  const std::string id = new_lab_id(kit, request.name);
  Builder builder(kit, Frontend::kAuto);
  Grader grader(builder, grade_options(kit, {.backend = Backend::kSimulator,
                                             .speed = SpeedPolicy::kModelled,
                                             .quick = true}));
  for (const fs::path& file : create_lab(kit, grader, id, request.start))
    print(stdout, fmt::format("wrote {}\n", for_display(kit.root / file).string()));
  print(stdout, fmt::format("\nThe lab works as it is. Edit it as docs/writing-a-lab.md describes, "
                            "and check it with\n\n  ./warplab verify {}\n",
                            id));
  return ExitStatus::kSuccess;
}

}  // namespace warplab
