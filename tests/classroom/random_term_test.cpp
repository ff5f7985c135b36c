// Plays random terms against a plain model of the rules. The model knows who everybody is, and the
// gradebook has to work that out from rosters and folders.
#include <sys/resource.h>
#include <sys/wait.h>

#include <random>

#include "../properties/dice.hpp"
#include "term_fixture.hpp"

namespace warplab::classroom {
namespace {

constexpr std::array kLabs = {kLab2, kLab3};
constexpr int kPercentADay = 2;

time_t deadline_of(int lab) { return march(5 + 10 * lab); }

struct Work {
  int score;
  int serial;  // tells files apart
  time_t time;
};

// A student is known to the test by their place in the list, which the roster has as their section.
struct ModelStudent {
  std::string name, login, email;
  int team = -1;
  bool is_enrolled = true;
  std::string last_email_given = {};
  std::string last_login_given = {};
  std::array<std::vector<Work>, 2> work = {};  // that runs have seen, in that order
  std::array<std::optional<int>, 2> adjusted = {};
};

// The rules. With no times, the last work counts. With times, the better counts of the last on time
// and the latest, whose file is as late as its earliest copy.
std::string model_mark(const ModelStudent& student, int lab, bool has_times) {
  if (student.adjusted[lab]) return std::to_string(student.adjusted[lab].value());
  std::vector<Work> work = student.work[lab];
  if (work.empty()) return "";
  if (!has_times) return std::to_string(work.back().score);
  std::ranges::stable_sort(work, {}, &Work::time);
  const time_t late =
      std::ranges::find(work, work.back().serial, &Work::serial)->time - deadline_of(lab);
  const time_t days = late <= 0 ? 0 : (late + kSecondsOfADay - 1) / kSecondsOfADay;
  time_t score = work.back().score * (100 - kPercentADay * days) / 100;
  std::erase_if(work, [&](const Work& one) { return one.time > deadline_of(lab); });
  if (!work.empty()) score = std::max<time_t>(score, work.back().score);
  return std::to_string(score);
}

class RandomTerm : public TermFixture {
 public:
  RandomTerm(uint64_t seed, bool has_times) : random_(seed), has_times_(has_times) {}

  void play(int runs) {
    for (int i = 0; i < 5; ++i) join();
    for (int run = 0; run < runs && !testing::Test::HasFailure(); ++run) {
      for (int events = 2 + below(5); events > 0; --events) happen();
      run_class(below(2));
    }
  }

 private:
  struct Killed {};
  using Marks = std::map<std::pair<std::string, int>, std::string>;  // by section and lab

  int below(size_t limit) { return static_cast<int>(random_() % limit); }
  std::string fresh(const std::string& start) { return start + std::to_string(++serial_); }

  void join() {
    const std::array names = {"Wei Zhang", "Wei Zhang", "Ann Lee", "Bo Lee", "Zoë Ng", "Cy Ito"};
    students_.push_back(
        {names[below(names.size())], fresh("user"), fresh("s") + "@x.edu", below(4) - 2});
  }

  // A team of one hands in under that student's own login.
  std::vector<size_t> partners_of(size_t index) const {
    std::vector<size_t> partners;
    for (size_t i = 0; i < students_.size(); ++i) {
      if (i == index || (students_[i].is_enrolled && students_[index].is_enrolled &&
                         students_[i].team >= 0 && students_[i].team == students_[index].team))
        partners.push_back(i);
    }
    return partners;
  }
  std::string folder_of(size_t i) const {
    return partners_of(i).size() > 1 ? "team" + std::to_string(students_[i].team)
                                     : students_[i].login;
  }

  void happen() {
    clock_ += 1 + below(kSecondsOfADay);
    const size_t index = below(students_.size());
    ModelStudent& student = students_[index];
    std::vector<Work>& repository = repositories_[below(2)][folder_of(index)];
    switch (below(12)) {
      case 0:
        return join();
      case 1:
        student.is_enrolled = !student.is_enrolled;
        return;
      case 2:
        student.team = below(3) - 1;
        return;
      case 3:
        student.email = fresh("s") + "@x.edu";
        return;
      case 4: {
        const std::string old = std::exchange(student.login, fresh("user"));
        for (auto& of_lab : repositories_) of_lab[student.login] = std::exchange(of_lab[old], {});
        return;
      }
      case 5:  // a rebase
        for (Work& commit : repository) commit.time = clock_;
        return;
      default:
        repository.push_back({50 * below(3), ++serial_, clock_});
    }
  }

  // Each roster has its own choice of columns. One that `explains` does as a refusal advises.
  std::string roster_text(bool has_ids, bool explains) const {
    std::string text = "github_username,name,email,section,id,formerly\n";
    for (size_t i = 0; i < students_.size(); ++i) {
      const ModelStudent& one = students_[i];
      if (!one.is_enrolled && (!explains || one.last_email_given.empty())) continue;
      // With a new login and a new address, a student is somebody else unless the roster says so.
      const bool is_unrecognisable = one.email != one.last_email_given &&
                                     one.login != one.last_login_given &&
                                     partners_of(i).size() == 1;
      text += csv_line({folder_of(i), one.name, one.email, std::to_string(i),
                        has_ids ? std::string(serial_ % 3, '0') + std::to_string(100 + i) : "",
                        explains || is_unrecognisable ? one.last_email_given : ""});
    }
    return text;
  }

  // Writes a download that has most of the repositories. Returns a student for each.
  std::vector<size_t> write_download(int lab) {
    fs::remove_all(root / "in");
    std::vector<size_t> senders;
    for (size_t i = 0; i < students_.size(); ++i) {
      std::vector<CommitAt> commits;
      for (const Work& work : repositories_[lab][folder_of(i)])
        commits.push_back({scoring(work.score, std::to_string(work.serial)), work.time});
      if (commits.empty() || !students_[i].is_enrolled || partners_of(i).front() != i ||
          below(4) == 0)
        continue;
      has_times_ ? commit("in/" + folder_of(i), commits, kLabs[lab])
                 : hand_in("in/" + folder_of(i), commits.back().kernel, kLabs[lab]);
      senders.push_back(i);
    }
    return senders;
  }

  // A file belongs to those who were behind its folder when a run first saw it there.
  void record(int lab, size_t sender) {
    const std::string folder = folder_of(sender);
    const std::vector<Work>& commits = repositories_[lab][folder];
    for (const Work& work : has_times_ ? commits : std::vector{commits.back()}) {
      if (!seen_.insert({folder, work.serial, has_times_ ? work.time : 0}).second) continue;
      for (const size_t owner :
           owners_.try_emplace({folder, work.serial}, partners_of(sender)).first->second)
        students_[owner].work[lab].push_back(work);
    }
  }

  Marks published() const {
    Marks marks;
    if (!fs::exists(out / "details.csv")) return marks;
    const Strings sections = column("section");
    EXPECT_EQ(std::set(sections.begin(), sections.end()).size(), sections.size())
        << "a student is split";
    const Strings labs = column("lab", "details.csv");
    const Strings scores = column("score", "details.csv");
    for (size_t i = 0; i < scores.size(); ++i) {
      if (!scores[i].empty())
        marks[{sections[i * sections.size() / scores.size()], labs[i] == kLab3}] = scores[i];
    }
    return marks;
  }

  // The child dies at its first write past a random size, which may be anywhere in the run.
  bool survives_in_a_child(const std::function<void()>& run) {
    const rlim_t most = 1000 + below(20'000);
    const pid_t child = fork();
    if (child == 0) {
      const rlimit no_core{};
      const rlimit size{most, most};
      setrlimit(RLIMIT_CORE, &no_core);
      setrlimit(RLIMIT_FSIZE, &size);
      _exit(fault_of(run) == "no fault" ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status == 0;
  }

  void run_class(int lab) {
    const std::vector<size_t> senders = write_download(lab);
    if (senders.empty()) return;
    const size_t appellant = senders[below(senders.size())];
    const bool appeals = below(4) == 0 && !students_[appellant].adjusted[lab];
    const int granted = below(101);
    const std::string rows =
        adjustments_ +
        (appeals ? csv_line({students_[appellant].email, kLabs[lab], "", std::to_string(granted)})
                 : "");
    const bool has_ids = below(2) == 0;
    bool explains = false;
    const auto run = [&] {
      options.prefix = "";
      term("percent_per_day = " + std::to_string(kPercentADay),
           "due = " + utc_text(deadline_of(0)) + "\n[labs.3]\ndue = " + utc_text(deadline_of(1)))
          .roster(roster_text(has_ids, explains))
          .adjust(rows)
          .grade("in", {kLabs[lab]});
    };

    const Marks before = published();
    const bool has_run_unseen = below(5) == 0 && survives_in_a_child(run);
    int grades_left = below(5) == 0 ? below(3) : -1;
    grader = [&](const Lab& own, const std::string& kernel) {
      return grades_left-- == 0 ? throw Killed() : report_on(own, kernel);
    };
    try {
      if (const std::string fault = fault_of(run); fault != "no fault") {
        ASSERT_THAT(fault, HasSubstr("`formerly`"));
        ASSERT_EQ(published(), before);
        explains = true;
        run();
      }
    } catch (const Killed&) {
      grader = report_on;
      EXPECT_EQ(published(), before);
      return;
    }
    grader = report_on;

    adjustments_ = rows;
    if (appeals) students_[appellant].adjusted[lab] = granted;
    for (const size_t sender : senders) record(lab, sender);
    for (size_t i = 0; i < students_.size(); ++i) {
      ModelStudent& one = students_[i];
      if (!one.is_enrolled && (!explains || one.last_email_given.empty())) continue;
      one.last_email_given = one.email;
      if (partners_of(i).size() == 1) one.last_login_given = one.login;
    }
    check(before, has_run_unseen || before.empty());
  }

  void check(Marks before, bool was_named_elsewhere) const {
    Marks expected;
    const Strings sections = column("section");
    const Strings labels = column("student");
    for (size_t i = 0; i < students_.size(); ++i) {
      for (const int lab : {0, 1}) {
        const std::pair key(std::to_string(i), lab);
        const std::string mark = model_mark(students_[i], lab, has_times_);
        if (mark.empty()) continue;
        expected[key] = mark;
        const size_t row = std::ranges::find(sections, key.first) - sections.begin();
        if (mark == before[key] || was_named_elsewhere || row == sections.size()) continue;
        const std::string change = labels[row] + ", " + kLabs[lab] + ": " +
                                   (before[key].empty() ? "blank" : before[key]) + " -> " + mark;
        EXPECT_THAT(notices, testing::AnyOf(HasSubstr(change + " (new work"),
                                            HasSubstr(change + " (an adjustment")));
      }
    }
    EXPECT_EQ(published(), expected) << notices;
  }

  std::mt19937_64 random_;
  bool has_times_;
  time_t clock_ = march(1);
  int serial_ = 0;
  std::vector<ModelStudent> students_;
  std::array<std::map<std::string, std::vector<Work>>, 2> repositories_;  // by lab and folder
  std::set<std::tuple<std::string, int, time_t>> seen_;
  std::map<std::pair<std::string, int>, std::vector<size_t>> owners_;
  std::string adjustments_;
};

TEST(SlowRandomTerms, OfFoldersKeepEveryMarkWithItsOwner) {
  for (const uint64_t seed : test_seeds(6)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomTerm(seed, false).play(12);
  }
}

TEST(SlowRandomTerms, OfRepositoriesKeepEveryMarkWithItsOwner) {
  if (!find_program("git")) GTEST_SKIP() << "git is not installed";
  for (const uint64_t seed : test_seeds(3)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomTerm(seed, true).play(12);
  }
}

}  // namespace
}  // namespace warplab::classroom
