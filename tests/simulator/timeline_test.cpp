// How the timeline answers queries, and how it numbers streams.
#include "simulator/exec/timeline.hpp"

#include <gtest/gtest.h>

namespace warplab::sim {
namespace {

TEST(Timeline, CountsAQueryAsAWaitOnlyOnceItSucceeds) {
  Timeline timeline;
  const uint32_t stream = timeline.add_stream(StreamKind::kBlocking);
  const uint32_t work = timeline.begin(stream);
  for (int poll = 0; poll < 3; ++poll)
    EXPECT_FALSE(timeline.answer({42}, timeline.work_in(stream)));
  EXPECT_FALSE(timeline.host_has_waited_for(work));
  EXPECT_TRUE(timeline.answer({42}, timeline.work_in(stream)));
  EXPECT_TRUE(timeline.host_has_waited_for(work));
}

TEST(Timeline, UsesAStreamsNumberAgainOnlyWhenItsWorkIsDone) {
  Timeline timeline;
  const uint32_t stream = timeline.add_stream(StreamKind::kBlocking);
  timeline.begin(stream);
  timeline.remove_stream(stream);
  EXPECT_NE(timeline.add_stream(StreamKind::kBlocking), stream);
  timeline.host_waits_for_all();
  EXPECT_EQ(timeline.add_stream(StreamKind::kBlocking), stream);
}

}  // namespace
}  // namespace warplab::sim
