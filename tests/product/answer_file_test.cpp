// Mistakes that are stored as changes to the model answer.
#include "grading.hpp"

namespace warplab {
namespace {

class AnswerDiff : public testing::Test {
 protected:
  std::string applied(const std::string& diff) {
    make_folders(scratch.path() / "mistakes");
    write_file(scratch.path() / "kernel.cu", "load();\nsync();\n\nadd();\nsync();\nstore();");
    write_file(scratch.path() / "mistakes/wrong.diff", diff);
    try {
      return read_answer(scratch.path() / "mistakes/wrong.diff");
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  ScratchFolder scratch;
};

TEST_F(AnswerDiff, IsAppliedByItsContextHoweverItWasSaved) {
  const std::string wrong = "load();\n\nadd();\nsync();\nstore(1);\n";
  const std::string diff =
      "// expect: shared-race\n--- kernel.cu\n+++ wrong.cu\n@@ -70,3 +70,2 @@\n load();\n-sync();\n"
      " \n@@ -5 +4 @@\n-store();\n\\ No newline at end of file\n+store(1);\n";
  EXPECT_EQ(applied(diff), wrong);
  EXPECT_EQ(applied("\xef\xbb\xbf" + replace_all(diff, "\n", "\r\n")), wrong);
  EXPECT_EQ(applied(replace_all(diff, "\n \n", "\n\n") + "\n\n"), wrong);
}

TEST_F(AnswerDiff, MayNameAnotherBase) {
  write_file(scratch.path() / "other.cu", "wait();\nadd();\n");
  EXPECT_EQ(applied("// base: ../other.cu\r\n@@\r\n-wait();\r\n"), "add();\n");
  EXPECT_THAT(applied("// base: lost.cu\n@@\n-wait();\n"), HasSubstr("mistakes/lost.cu"));
}

TEST_F(AnswerDiff, ThatDoesNotApplySaysWhy) {
  EXPECT_THAT(applied("//\n@@\n-wait();\n"), HasSubstr("wrong.diff:2: this hunk matches nothing"));
  EXPECT_THAT(applied("@@\n-ync();\n"), HasSubstr("matches nothing"));
  EXPECT_THAT(applied("@@\n-sync();\n"), HasSubstr("matches more than one place"));
  EXPECT_THAT(applied("@@\nload();\n"), HasSubstr("wrong.diff:2: a line of a hunk must start"));
  EXPECT_THAT(applied("load();\n"), HasSubstr("has no hunk"));
}

}  // namespace
}  // namespace warplab
