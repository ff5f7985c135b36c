// What a run asks the instructor to look at. The summary and the overview both show these lists.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace warplab::classroom {

struct Notice {
  std::string title;
  std::vector<std::string> lines;
};

class Notices {
 public:
  void add(const std::string& title, std::string line) {
    auto notice = std::ranges::find(all_, title, &Notice::title);
    if (notice == all_.end()) notice = all_.insert(notice, {title, {}});
    notice->lines.push_back(std::move(line));
  }

  const std::vector<Notice>& all() const { return all_; }

 private:
  std::vector<Notice> all_;
};

}  // namespace warplab::classroom
