// Holds what the handouts and the notes say to the files and the figures that they speak of.
#include <fmt/core.h>

#include <bit>
#include <map>
#include <set>

#include "../product/grading.hpp"
#include "base/sections.hpp"
#include "simulator/exec/launch.hpp"
#include "transcript.hpp"

namespace warplab {
namespace {

Page handout_of(const Lab& lab) { return read_page("handouts/" + lab.id + ".md"); }
Page notes_of(const Lab& lab) { return read_page("solutions/" + lab.id + "/notes.md"); }

void expect_says(const Page& page, const std::string& phrase) {
  EXPECT_NE(page.text().find(phrase), std::string::npos) << page.name << " should say: " << phrase;
}

// As GitHub makes them.
Lines anchors_of(const Page& page) {
  Lines anchors;
  for (const std::string& heading : page.headings()) {
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char c : heading) {
      if (c == ' ') anchor += '-';
      if (std::isalnum(c) != 0 || c == '-' || c == '_')
        anchor += static_cast<char>(std::tolower(c));
    }
  }
  return anchors;
}

// The "1.", "2.", ... of a list.
Lines item_numbers(const Lines& section) {
  Lines numbers;
  for (const std::string& line : section) {
    if (std::isdigit(line.front()) != 0) numbers.push_back(words_of(line).front());
  }
  return numbers;
}

TEST(Handouts, HaveEveryPartAndAnAnswerToEveryQuestion) {
  for (const Lab& lab : all_labs(find_kit().root)) {
    const Page handout = handout_of(lab);
    const Page notes = notes_of(lab);
    SCOPED_TRACE(handout.name);
    expect_says(handout, fmt::format("# Lab {}: {}", std::stoi(lab.id), lab.title));
    expect_says(handout, "Time needed: ");
    for (const char* part :
         {"Goals", "The idea", "Steps", "Rules and points", "Common mistakes", "Questions"})
      EXPECT_THAT(handout.section(part), Not(IsEmpty())) << part;
    EXPECT_THAT(handout.section("The idea"), Contains(testing::StartsWith("![")));
    EXPECT_THAT(notes.section("Teaching notes"), Not(IsEmpty()));
    EXPECT_EQ(item_numbers(notes.section("Answers")), item_numbers(handout.section("Questions")));
  }
}

TEST(Handouts, HaveTheSectionsThatFindingsCite) {
  for (const Section& section : sections::kAll)
    EXPECT_THAT(read_page(section.file).section(section.title), Not(IsEmpty())) << section.title;
}

TEST(Handouts, LinkOnlyToWhatExists) {
  for (const Page& page : handouts_and_notes()) {
    for (const Link& link : page.links()) {
      SCOPED_TRACE(page.name + " links to " + link.target);
      EXPECT_THAT(link.text, Not(IsEmpty()));
      const size_t hash = link.target.find('#');
      const fs::path file =
          hash == 0 ? find_kit().root / page.name : page.folder / link.target.substr(0, hash);
      EXPECT_TRUE(fs::exists(file));
      if (hash != std::string::npos && fs::exists(file)) {
        EXPECT_THAT(anchors_of(read_page(file)), Contains(link.target.substr(hash + 1)));
      }
    }
  }
}

TEST(Handouts, NameOnlyFilesThatExist) {
  const fs::path root = find_kit().root;
  for (const Page& page : handouts_and_notes()) {
    const Lab lab = lab_numbered(page.number == "00" ? "1" : page.number);
    const std::vector<fs::path> folders = {root, page.folder, lab.folder,
                                           root / "handouts/programs"};
    for (const std::string& span : page.code_spans()) {
      const fs::path kind = fs::path(span).extension();
      if (words_of(span).size() != 1 || (kind != ".cu" && kind != ".hpp" && kind != ".toml"))
        continue;
      EXPECT_TRUE(std::any_of(folders.begin(), folders.end(),
                              [&](const fs::path& folder) { return fs::exists(folder / span); }))
          << page.name << " names " << span;
    }
  }
}

TEST(Handouts, ShowEveryFigure) {
  std::set<fs::path> shown;
  for (const Page& page : handouts()) {
    for (const Link& link : page.links()) {
      if (link.is_image) shown.insert(page.folder / link.target);
    }
  }
  for (const fs::path& figure : files_in(find_kit().root / "handouts/figures")) {
    if (figure.extension() == ".svg") {
      EXPECT_TRUE(shown.contains(figure)) << figure;
    }
  }
}

// An instructor may release the labs one at a time, and never releases the solutions.
TEST(Handouts, UseNothingThatIsReleasedAfterThem) {
  for (const Page& page : handouts()) {
    const std::string text = read_file(find_kit().root / page.name);
    EXPECT_EQ(text.find("solutions/"), std::string::npos) << page.name;
    for (const std::string folder : {"programs/", "figures/"}) {
      for (size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1)) {
        const std::string number = text.substr(at + folder.size(), 2);
        if (std::isdigit(number.front()) != 0) {
          EXPECT_LE(number, page.number) << page.name;
        }
      }
    }
  }
}

// So no code is shown that has not been run, and no finding that has not been reported.
TEST(Handouts, QuoteOnlyRealCodeAndRealFindings) {
  for (const Page& page : handouts_and_notes()) {
    Lines unchecked = page.prose;
    for (const Block& block : page.blocks) {
      if (block.info == Lines{"text"}) {
        unchecked.insert(unchecked.end(), block.lines.begin(), block.lines.end());
        EXPECT_THAT(joined(block.lines), Not(HasSubstr("warplab"))) << block.place;
      } else if (block.info.size() == 2 && block.info[0] == "cpp") {
        Lines quoted = block.lines;
        quoted.insert(quoted.begin(), "...");
        quoted.emplace_back("...");
        EXPECT_TRUE(is_quote_of(quoted, read_file(page.folder / block.info[1])))
            << block.place << " is not in " << block.info[1];
      } else {
        EXPECT_EQ(block.info, Lines{"console"})
            << block.place << " must be `console`, `text`, or `cpp` and the file that it is from";
      }
    }
    for (const std::string& line : unchecked)
      EXPECT_THAT(line, AllOf(Not(HasSubstr("error[")), Not(HasSubstr("warning[")))) << page.name;
  }
}

TEST(Handouts, NameOnlyRealKindsOfFinding) {
  for (const Page& page : handouts_and_notes()) {
    for (const std::string& span : page.code_spans()) {
      const bool looks_like_one =
          span.size() > 3 && span.find('-') != std::string::npos && !span.starts_with('-') &&
          span.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string::npos;
      if (looks_like_one) {
        EXPECT_TRUE(kind_named(span)) << page.name << " names " << span;
      }
    }
  }
}

std::string in_words(const Bound& bound) {
  if (bound.at_32 == bound.at_64) return fmt::format("{}", bound.at_32);
  return fmt::format("{} with 32 lanes, {} with 64", bound.at_32, bound.at_64);
}

std::string in_words(const Rule& rule) {
  Lines bounds;
  if (rule.at_least) bounds.push_back("at least " + in_words(*rule.at_least));
  if (rule.at_most) bounds.push_back("at most " + in_words(*rule.at_most));
  return bounds == Lines{"at most 0"} ? "none" : joined(bounds, ", ");
}

Case timed_case_of(const Lab& lab) {
  return Problem(Builder(find_kit(), Frontend::kAuto).lab_problem(lab)).timed_case(32);
}

int full_size_of(const Lab& lab) { return timed_case_of(lab)["n"]; }

// As the handouts write them: a length as a power of two, and the sides of a matrix in full. Each
// elective has its own words around the number.
std::string timed_size_of(const Lab& lab) {
  const Case timed = timed_case_of(lab);
  const Case::Parameter& first = timed.parameters[0];
  const std::string size = first.name == "n"
                               ? fmt::format("2^{}", std::countr_zero<unsigned>(first.value))
                               : std::to_string(first.value);
  return lab.is_elective ? "..." + size + "..." : "on " + size + " elements";
}

TEST(Handouts, StateThePointsTargetAndRulesOfLabToml) {
  for (const Lab& lab : all_labs(find_kit().root)) {
    const Part& part = lab.parts.front();
    Lines expected = {
        "| part | points | for |", "|---|---|---|",
        fmt::format("| results | {} | ... |", part.points.results),
        fmt::format("| {} | {} | ... |", part.synchronisation_name, part.points.synchronisation)};
    if (part.has_speed()) {
      expected.push_back(fmt::format("| speed | {} | {:g} times the baseline's speed, {} |",
                                     part.points.speed, lab.first_target(), timed_size_of(lab)));
    }
    if (!part.rules.empty())
      expected.insert(expected.end(), {"| rule | what is counted | bound |", "|---|---|---|"});
    for (const Rule& rule : part.rules)
      expected.push_back(fmt::format("| `{}` | ... | {} |", name_of(rule.counter), in_words(rule)));

    Lines tables = handout_of(lab).section("Rules and points");
    std::erase_if(tables, [](const std::string& line) { return !line.starts_with('|'); });
    EXPECT_TRUE(is_quote_of(expected, joined(tables, "\n")))
        << "The tables of " << lab.id << " should be:\n"
        << joined(expected, "\n");
  }
}

// The value of a constant that a source file defines as "NAME = number".
int constant_in(const fs::path& file, const std::string& name) {
  const std::string text = read_file(find_kit().root / file);
  const size_t at = text.find(" " + name + " = ");
  EXPECT_NE(at, std::string::npos) << file << " has no " << name;
  return at == std::string::npos ? 0 : std::stoi(text.substr(at + name.size() + 4));
}

TEST(Figures, OfSizesAreTheKitsOwn) {
  const Page introduction = read_page("handouts/00-introduction.md");
  expect_says(introduction, fmt::format("up to {} threads", sim::kMaxThreadsPerBlock));
  expect_says(introduction, fmt::format("more than {} threads", sim::kMaxThreadsPerBlock));
  expect_says(introduction, fmt::format("may have: {} KiB", sim::kDefaultSharedBytes / 1024));

  const Page tree = handout_of(lab_numbered("2"));
  const unsigned block = constant_in("labs/02-tree-reduction/shape.hpp", "BLOCK_SIZE");
  expect_says(tree, fmt::format("its own {} elements", block));
  expect_says(tree, fmt::format("Sum {} values in {} steps", block, std::countr_zero(block)));
  expect_says(tree, fmt::format("has {} *banks*",
                                constant_in("grader/simulator/cost/access_shape.cpp", "kBanks")));

  const Lab product = lab_numbered("1");
  const int blocks = constant_in("solutions/01-scalar-product/kernel.cu", "MAX_BLOCKS");
  const int threads = constant_in("solutions/01-scalar-product/kernel.cu", "BLOCK_SIZE");
  expect_says(notes_of(product), fmt::format("with {} blocks of {}, a thread sums {} ones", blocks,
                                             threads, full_size_of(product) / blocks / threads));
  expect_says(notes_of(product),
              fmt::format("a block handles {} elements", full_size_of(product) / blocks));
}

// What the grader counts for an answer, as it reports it under a rule that allows none.
int counted(Lab lab, const std::string& kernel, Counter counter, int warp_size = 32) {
  const double any = HUGE_VAL;
  lab.parts[0].rules = {
      {.counter = counter, .at_most = warp_size == 32 ? Bound{0, any} : Bound{any, 0}}};
  const LabReport report = grade(lab, kernel);
  EXPECT_THAT(error_kinds(report.findings), ElementsAre("rule"));
  const std::string& message = report.findings.at(0).message;
  return std::stoi(message.substr(message.find_first_of("0123456789")));
}

std::string baseline_of(const Lab& lab) { return read_file(lab.folder / "baseline.cu"); }

TEST(Figures, OfWarpStepsAreWhatTheGraderCounts) {
  const Lab lab = lab_numbered("2");
  const int block = constant_in(lab.folder / "shape.hpp", "BLOCK_SIZE");
  std::map<int, int> interleaved;
  std::map<int, int> packed;
  for (const int width : {32, 64}) {
    interleaved[width] = counted(lab, baseline_of(lab), Counter::kWarpStepsPerBlock, width);
    packed[width] = counted(lab, solution_of(lab), Counter::kWarpStepsPerBlock, width);
  }

  // Each warp takes one step to fill the array.
  const Page handout = handout_of(lab);
  expect_says(handout, fmt::format("takes {} + {} = {} with 32 lanes", block / 32,
                                   interleaved[32] - block / 32, interleaved[32]));
  expect_says(handout, fmt::format("| {} | | working warps, packed", interleaved[32] - block / 32));
  expect_says(handout, fmt::format("| 1 | {} |", packed[32] - block / 32));

  const Page notes = notes_of(lab);
  expect_says(notes, fmt::format("({} steps with 32 lanes, {} with 64) from the interleaved one "
                                 "({} and {})",
                                 packed[32], packed[64], interleaved[32], interleaved[64]));
  expect_says(notes, fmt::format("which is {}. Packed", interleaved[64] - block / 64));
  expect_says(notes, fmt::format("which is {}. Packing", packed[64] - block / 64));
}

TEST(Figures, OfTheTreeWithBankConflictsAreItsGrade) {
  const Lab lab = lab_numbered("2");
  expect_says(notes_of(lab), "keeps every rule, and loses only speed points");
  const std::string tree =
      read_file(find_kit().root / "bench/variants" / lab.id / "strided_index.cu");
  const LabReport report = grade(lab, edited(tree, "UNROLLED = true", "UNROLLED = false"));
  EXPECT_EQ(report.synchronisation.score, lab.points().synchronisation);
  EXPECT_LT(report.speed_points.score, lab.points().speed);
}

TEST(Figures, OfBarriersAndLaunchesAreWhatTheGraderCounts) {
  const Lab subgroup = lab_numbered("3");
  const std::string tail = solution_of(subgroup, "alternatives/syncwarp_tail.cu");
  expect_says(notes_of(subgroup),
              fmt::format("from {} block barriers and 5 levels in the warp to {} and 6",
                          counted(subgroup, tail, Counter::kBlockBarriersPerThread, 32),
                          counted(subgroup, tail, Counter::kBlockBarriersPerThread, 64)));

  for (const Lab& lab : {lab_numbered("5"), lab_numbered("6")}) {
    expect_says(handout_of(lab),
                fmt::format(": {} launches", counted(lab, baseline_of(lab), Counter::kLaunches)));
  }
}

}  // namespace
}  // namespace warplab
