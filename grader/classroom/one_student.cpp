#include "classroom/one_student.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "classroom/intake/answers.hpp"

namespace warplab::classroom {

void grade_one_student(const GradeText& grade, const std::vector<Lab>& labs, const fs::path& folder,
                       SubmissionLayout submission_layout, Report& report) {
  if (!fs::is_directory(folder)) throw Fault("there is no submission at " + folder.string());
  std::map<std::string, std::string> files;
  IntakeRequest request{.source = folder, .labs = labs, .keep = [&](const std::string& bytes) {
                          return files.emplace(sha256(bytes), bytes).first->first;
                        }};
  for (const Lab& lab : labs) request.all_labs.insert(lab.id);
  const Delivery delivery = read_one_delivery(request, submission_layout);

  for (const Lab& lab : labs) {
    const Version answer = choose_file(delivery, lab, labs.size() == 1);
    if (answer.sha256.empty()) {
      const std::string advice =
          fmt::format(". Upload {}, or the file renamed to {}.cu",
                      labs.size() == 1 ? "one kernel.cu" : "a zip of your labs folder", lab.id);
      report.labs.push_back(
          refusal(lab, kernel_path(lab.id),
                  answer.problem + (submission_layout == SubmissionLayout::kUpload ? advice : "")));
      continue;
    }
    try {
      report.labs.push_back(grade_for_record(lab, to_plain_utf8(files.at(answer.sha256)), grade));
      report.labs.back().file = answer.path;
    } catch (const LabFault& fault) {
      report.lab_faults.emplace_back(lab.id, fault.what());
    }
  }
}

}  // namespace warplab::classroom
