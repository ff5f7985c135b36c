// Reading and writing card profiles.
#include "../support.hpp"
#include "base/fault.hpp"
#include "base/text.hpp"
#include "course/profile_figures.hpp"
#include "course/profile_file.hpp"

namespace warplab {
namespace {

std::string complaint_about(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder.path() / "card.toml", text);
  try {
    load_profile(folder.path() / "card.toml");
    return "";
  } catch (const Fault& fault) {
    return fault.what();
  }
}

TEST(Profile, ReadsWhatItWritesAndNamesAMistake) {
  const std::string text = to_toml(load_profile(find_kit().root / "profiles/h100.toml"));
  EXPECT_EQ(complaint_about(text), "");
  EXPECT_THAT(complaint_about(replace_all(text, "format = 3", "format = 4")),
              HasSubstr("card.toml:1:"));
  EXPECT_THAT(complaint_about(replace_all(text, "l1_cycles", "l0_cycles")),
              HasSubstr("unknown key 'l0_cycles'"));
  EXPECT_THAT(complaint_about(replace_all(text, "l1_cycles", "# l1_cycles")),
              HasSubstr("must have the key 'l1_cycles'"));
  EXPECT_THAT(complaint_about(replace_all(text, "l1_cycles = ", "l1_cycles = -")),
              HasSubstr("above 0"));
  EXPECT_THAT(complaint_about(replace_all(text, "sm_90", "9.0")), HasSubstr("such as \"sm_75\""));
  EXPECT_THAT(complaint_about(replace_all(text, "= 233472", "= 65536")),
              HasSubstr("not be more than"));
}

// Each file is the H100's profile of an earlier release, with two figures changed.
TEST(Profile, AnEarlierFormatKeepsWhatWasMeasured) {
  for (const char* name : {"format-1.toml", "format-2.toml"}) {
    const sim::CardProfile card = load_profile(find_kit().root / "tests/simulator/profiles" / name);
    EXPECT_EQ(card.multiprocessors, 100) << name;
    EXPECT_EQ(card.shared.latency, 40) << name;
    EXPECT_EQ(card.l2_share, usual_profile().l2_share) << name;
    EXPECT_EQ(complaint_about(to_toml(card)), "") << name;
  }
}

TEST(Profile, WhatAnEarlierFormatLacksIsTheShippedH100s) {
  sim::CardProfile shipped = load_profile(find_kit().root / "profiles/h100.toml");
  for (const ProfileFigure& figure : figures_of(shipped))
    EXPECT_NEAR(*figure.value / figure.usual, 1, 1e-3) << figure.key;
}

}  // namespace
}  // namespace warplab
