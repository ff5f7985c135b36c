// Text, hashes, files and memory limits.
#include "base/cpp_tokens.hpp"
#include "base/crash_guard.hpp"
#include "base/descriptor.hpp"
#include "base/hash.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "support.hpp"

namespace warplab {
namespace {

constexpr std::string_view kPlain = "// caf\xc3\xa9\nint x;\n";

std::string as_utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Text, ASourceFileIsConvertedOnlyIfItHasAByteOrderMark) {
  EXPECT_EQ(to_plain_utf8(kPlain), kPlain);
  EXPECT_EQ(to_plain_utf8("\xef\xbb\xbf// caf\xc3\xa9\r\nint x;\r\n"), kPlain);
  EXPECT_EQ(to_plain_utf8("// caf\xe9\rint x;\r"), "// caf\xe9\nint x;\n");
  EXPECT_EQ(to_plain_utf8(""), "");
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(to_plain_utf8(as_utf16(u"\ufeff// caf\u00e9\r\nint x;\r\n", big_endian)), kPlain);
    EXPECT_EQ(to_plain_utf8(as_utf16(u"\ufeff\u20ac\U0001f600", big_endian)), "\u20ac\U0001f600");
    EXPECT_EQ(to_plain_utf8(as_utf16(u"int x;", big_endian)), as_utf16(u"int x;", big_endian));
  }
}

TEST(Text, IsDecodedAsItIsSaidToBeOrNotAtAll) {
  EXPECT_EQ(decode("Dvo\xf8\xe1k"), std::nullopt);
  EXPECT_EQ(decode("Dvo\xf8\xe1k", "windows-1250"), "Dvořák");
  EXPECT_EQ(decode("\ufeffDvořák", "windows-1250"), "Dvořák");
  EXPECT_EQ(decode(as_utf16(u"\ufeff\xd800x", false)), std::nullopt);
  EXPECT_THROW(decode("a", "no-such-encoding"), std::runtime_error);
}

TEST(Text, NamesAreComparedWithoutCaseAccentsOrPunctuation) {
  EXPECT_EQ(letters_and_digits("O’Neil, ZOE\u0308 2"), "oneilzoe2");
  EXPECT_EQ(letters_and_digits("李 明"), "李明");
  EXPECT_EQ(fold_case("ZOE\u0308"), "zoë");
  EXPECT_EQ(one_line(" a\u00a0b\n\u200fc\t"), "a b c");
}

TEST(Text, PrintableDisarmsControlsAndInvalidBytes) {
  EXPECT_EQ(printable("a\tb\r\n\u00e9"), "a\tb\n\u00e9");
  EXPECT_EQ(printable("\x1b[2J\xc2\x9b\xff\xc0\x80"), "\ufffd[2J\ufffd\ufffd\ufffd\ufffd");
}

TEST(Text, ClosestWordSuggestsOnlyNearMisses) {
  EXPECT_EQ(closest_word("tagret", {"size", "target"}), "target");
  EXPECT_EQ(closest_word("colour", {"size", "target"}), "");
}

TEST(CppTokens, KeepLiteralsAndOperatorsWholeAndDropComments) {
  EXPECT_THAT(cpp_tokens("a<=1.5f /* b */ + \"c // d\"; // e"),
              ElementsAre("a", "<=", "1.5f", "+", "\"c // d\"", ";"));
}

TEST(Hash, IsSha256) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Hash, FingerprintKeepsItsStoredValues) {
  EXPECT_EQ(fingerprint("stored in class results"), "3c11a37380fbe30d");
}

TEST(Files, WritingReplacesAndLeavesNoDraft) {
  const ScratchFolder folder;
  write_file(folder.path() / "a", "the first text");
  write_file(folder.path() / "a", "second");
  EXPECT_EQ(read_file(folder.path() / "a"), "second");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritingGoesThroughALink) {
  const ScratchFolder folder;
  fs::create_symlink("target", folder.path() / "link");
  write_file(folder.path() / "link", "text");
  EXPECT_EQ(read_file(folder.path() / "target"), "text");
}

TEST(Files, FaultsNameThePathAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(fault_from([&] { read_file(folder.path() / "absent"); }),
              HasSubstr("absent: No such file"));
  EXPECT_THAT(fault_from([&] { write_file(folder.path() / "absent/a", ""); }),
              HasSubstr("absent/a: No such file"));
}

TEST(Files, ScratchGoesWithItsOwnerButSparesWhatItLinksTo) {
  const ScratchFolder other;
  write_file(other.path() / "kept", "");
  fs::path path;
  {
    const ScratchFolder folder;
    path = folder.path();
    fs::create_directory_symlink(other.path(), path / "link");
  }
  EXPECT_FALSE(fs::exists(path));
  EXPECT_TRUE(fs::exists(other.path() / "kept"));
}

TEST(Files, AreListedByExtensionAndInOrder) {
  const ScratchFolder folder;
  for (const char* name : {"b.cu", "c.cuh", "a.cu"}) write_file(folder.path() / name, "");
  EXPECT_THAT(files_with_extension(folder.path(), ".cu"),
              ElementsAre(folder.path() / "a.cu", folder.path() / "b.cu"));
  EXPECT_TRUE(files_with_extension(folder.path() / "absent", ".cu").empty());
}

TEST(Files, MemoryFileCannotBeResized) {
  const Descriptor file = make_memory_file(4096);
  EXPECT_EQ(lseek(file.get(), 0, SEEK_END), 4096);
  EXPECT_NE(ftruncate(file.get(), 1), 0);
}

TEST(Memory, TheTightestLimitDecidesTheJobs) {
  const ScratchFolder root;
  const auto set = [&](const fs::path& file, const std::string& text) {
    make_folders((root.path() / file).parent_path());
    write_file(root.path() / file, text);
  };
  set("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  set("proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
  set("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(usable_memory(root.path()), 8000 * 1024);
  set("sys/fs/cgroup/job/memory.max", "5000\n");
  EXPECT_EQ(usable_memory(root.path()), 5000);
  set("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n");
  EXPECT_EQ(usable_memory(root.path()), 3000);

  EXPECT_EQ(jobs_that_fit(16, 1000, 3500), 3);
  EXPECT_EQ(jobs_that_fit(2, 1000, 3500), 2);
  EXPECT_EQ(jobs_that_fit(16, 1000, 500), 1);
}

int deeper(int depth) {
  volatile int level = depth;
  return level < 0 ? 0 : deeper(depth + 1) + level;
}

TEST(CrashGuard, SurvivesAnOverflowOfTheStackAndAHang) {
  EXPECT_THAT(crash_of([] { deeper(0); }, 60).value_or(""), HasSubstr("bad address"));
  EXPECT_THAT(crash_of(
                  [] {
                    while (true) pause();
                  },
                  1)
                  .value_or(""),
              HasSubstr("did not return"));
  EXPECT_EQ(crash_of([] {}, 60), std::nullopt);
}

}  // namespace
}  // namespace warplab
