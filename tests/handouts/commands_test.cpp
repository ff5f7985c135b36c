// Runs every command that the course tells a student to type.
#include <set>

#include "../product/grading.hpp"
#include "base/parallel.hpp"
#include "transcript.hpp"

namespace warplab {
namespace {

constexpr std::string_view kLauncher = "./warplab ";

// Stands in for the kit's top folder, so that what a command writes stays out of the checkout.
class Desk {
 public:
  Desk() {
    for (const char* name : {"handouts", "labs", "solutions"})
      fs::copy(find_kit().root / name, folder_.path() / name, fs::copy_options::recursive);
  }

  Outcome type(const std::string& command) const {
    EXPECT_TRUE(command.starts_with(kLauncher)) << command;
    EXPECT_EQ(command.find_first_of("\"'$*<>|;&\\"), std::string::npos)
        << command << " needs a shell";
    Lines words = words_of(command);
    words.front() = program().string();
    return run({.arguments = words,
                .folder = folder_.path(),
                .environment = {"WARPLAB_CACHE=" + (folder_.path() / ".cache").string()}});
  }

 private:
  ScratchFolder folder_;
};

std::vector<Transcript> all_transcripts() {
  std::vector<Transcript> all = transcripts_in(read_page("README.md"));
  for (const Page& page : handouts_and_notes()) {
    for (const Transcript& transcript : transcripts_in(page)) all.push_back(transcript);
  }
  return all;
}

// Those in the running text and in the skeletons' comments, which show no output.
Lines mentioned_commands() {
  std::set<std::string> commands;
  for (const Page& page : handouts_and_notes()) {
    for (const std::string& span : page.code_spans()) {
      if (span.find("warplab ") != std::string::npos) commands.insert(span);
    }
  }
  for (const Lab& lab : all_labs(find_kit().root)) {
    const std::string skeleton = read_file(lab.folder / "kernel.cu");
    for (const std::string_view line : split_lines(skeleton)) {
      const size_t start = line.find(kLauncher);
      if (start != std::string::npos) commands.emplace(line.substr(start));
    }
  }
  return {commands.begin(), commands.end()};
}

bool never_ends(const std::string& command) { return words_of(command).at(1) == "watch"; }

TEST(Quotes, MatchOnlyWhatTheyStandFor) {
  EXPECT_TRUE(is_quote_of({"a  b", "c"}, "a b\n\n  c\n"));
  EXPECT_FALSE(is_quote_of({"a"}, "a\nb\n"));
  EXPECT_FALSE(is_quote_of({"a"}, "ab\n"));
  EXPECT_TRUE(is_quote_of({"a", "...", "d", "..."}, "a\nb\nc\nd\n"));
  EXPECT_FALSE(is_quote_of({"...", "d", "...", "a", "..."}, "a\nb\nc\nd\n"));
  EXPECT_TRUE(is_quote_of({"a ... d"}, "a b c d\n"));
  EXPECT_FALSE(is_quote_of({"a ... d"}, "a b\nc d\n"));
  EXPECT_TRUE(is_quote_of({"count ~100"}, "count 119\n"));
  EXPECT_FALSE(is_quote_of({"count ~100"}, "count 79\n"));
  EXPECT_FALSE(is_quote_of({"count ~100"}, "count\n"));
}

TEST(SlowTranscripts, ShowWhatTheCommandsPrint) {
  const std::vector<Transcript> transcripts = all_transcripts();
  ASSERT_THAT(transcripts, Not(IsEmpty()));
  const Desk desk;
  in_parallel(
      transcripts.size(), [&](size_t i) { return desk.type(transcripts[i].command); },
      [&](size_t i, const Outcome& outcome) {
        const auto& [place, command, output] = transcripts[i];
        SCOPED_TRACE(place + ": " + command);
        EXPECT_TRUE(is_quote_of(output, outcome.output))
            << "The page says:\n"
            << joined(output, "\n") << "\n\nThe command prints:\n"
            << outcome.output;

        const std::string last = output.empty() ? "" : output.back();
        if (words_of(command).at(1) == "run") {
          EXPECT_THAT(last, testing::StartsWith("warplab: ")) << "The verdict must be shown.";
        }
        EXPECT_EQ(outcome.end, Outcome::kExited);
        EXPECT_EQ(outcome.code, last == "warplab: no findings" ? 0 : 1);
      });
}

TEST(Transcripts, RunEveryProgram) {
  Lines typed;
  for (const Transcript& transcript : all_transcripts()) {
    for (const std::string& word : words_of(transcript.command)) typed.push_back(word);
  }
  for (const fs::path& file : files_in(find_kit().root / "handouts/programs")) {
    const std::string name = "handouts/programs/" + file.filename().string();
    if (file.extension() == ".hpp") continue;
    EXPECT_NE(std::find(typed.begin(), typed.end(), name), typed.end()) << name << " is never run";
  }
}

// Most of these meet a skeleton, and so exit with 1. A call that is at fault exits with 2.
TEST(LongMentionedCommands, Run) {
  Lines commands = mentioned_commands();
  std::erase_if(commands, never_ends);
  ASSERT_THAT(commands, Not(IsEmpty()));
  const Desk desk;
  in_parallel(
      commands.size(), [&](size_t i) { return desk.type(commands[i]); },
      [&](size_t i, const Outcome& outcome) {
        const int worst = words_of(commands[i]).at(1) == "run" ? 0 : 1;
        EXPECT_TRUE(outcome.end == Outcome::kExited && outcome.code <= worst)
            << commands[i] << " ends with " << outcome.code << ":\n"
            << outcome.output;
      });
}

// An unknown option stops the command before it starts. The parser must object to nothing else.
TEST(SlowMentionedCommands, ThatNeverEndAreAcceptedByTheParser) {
  const Desk desk;
  for (const std::string& command : mentioned_commands()) {
    if (!never_ends(command)) continue;
    EXPECT_THAT(desk.type(command + " --unknown").output,
                HasSubstr("The following argument was not expected: --unknown\n"))
        << command;
  }
}

}  // namespace
}  // namespace warplab
