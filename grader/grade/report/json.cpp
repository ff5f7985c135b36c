#include "grade/report/json.hpp"

#include <nlohmann/json.hpp>

#include "grade/advice/advice.hpp"
#include "grade/report/named_scores.hpp"

namespace warplab {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json line_json(const SourceLine& site) { return {{"file", site.file}, {"line", site.line}}; }

Json insertion_json(const Insertion& line) {
  return {{"after_line", line.after.line}, {"text", line.text}};
}

Json finding_json(const Finding& finding) {
  Json json = {{"kind", name_of(finding.kind)},
               {"severity", name_of(finding.severity)},
               {"message", finding.message},
               {"sites", array_of(finding.sites, line_json)},
               {"count", finding.count},
               {"where", finding.where},
               {"explanation", finding.explanation}};
  if (finding.cause != Cause::kNone) json["cause"] = advice::name_of(finding.cause);
  for (const auto& [fact, text] : finding.facts) json["facts"][std::string(fact.name())] = text;
  if (!finding.see.title.empty())
    json["see"] = {{"file", finding.see.file}, {"section", finding.see.title}};
  if (finding.fix.size() == 1) json["fix"] = insertion_json(finding.fix.front());
  if (finding.fix.size() > 1) json["fixes"] = array_of(finding.fix, insertion_json);
  if (!finding.input.empty()) json["input"] = finding.input;
  if (!finding.repeat.empty()) json["case"] = finding.repeat;
  if (!finding.output.empty()) json["output"] = finding.output;
  return json;
}

Json limit_json(const sim::Bottleneck& limit) {
  Json json = line_json(limit.line);
  json["what"] = limit.what;
  return json;
}

Json speed_json(const Speed& speed) {
  Json json = {
      {"source", name_of(speed.source)}, {"speedup", speed.speedup}, {"target", speed.target}};
  if (speed.source == SpeedSource::kNone) return json;
  if (!speed.timed_case.empty()) json["case"] = speed.timed_case;
  json["card"] = speed.card;
  json["seconds"] = speed.seconds;
  json["baseline_seconds"] = speed.baseline_seconds;
  if (speed.source == SpeedSource::kMeasured) json["spread"] = speed.spread;
  if (!speed.extrapolated_from.empty()) json["extrapolated_from"] = speed.extrapolated_from;
  if (speed.is_sampled) json["sampled"] = true;
  if (speed.limit) json["modelled_limit"] = limit_json(*speed.limit);
  return json;
}

Json group_json(const CaseGroupResult& group) {
  return {{"name", group.name}, {"state", name_of(group.state)}};
}

Json losses_json(const LabReport& lab) {
  Json losses = Json::array();
  for (const LabReport& part : lab.each_part()) {
    for (const NamedScore& score : three_scores_of(part)) {
      for (const Loss& loss : score.losses) {
        losses.push_back({{"part", score.name}, {"points", loss.points}, {"reason", loss.reason}});
        if (!part.part.empty()) losses.back()["section"] = part.part;
      }
    }
  }
  return losses;
}

// Adds what a lab and each of its sections have in common. In the JSON, "parts" are the three
// scores, and a lab's parts are "sections".
Json with_grade(Json json, const LabReport& lab) {
  json["score"] = lab.score();
  json["max_score"] = lab.max_score();
  for (const NamedScore& own : three_scores_of(lab))
    json["parts"][own.name] = {{"score", own.score}, {"max_score", own.max_score}};
  json["losses"] = losses_json(lab);
  json["cases"] = {
      {"passed", lab.cases_passed},          {"total", lab.cases},
      {"left_out", lab.cases_left_out},      {"largest", lab.largest_case},
      {"hidden", name_of(lab.hidden_cases)}, {"groups", array_of(lab.groups, group_json)}};
  json["findings"] = array_of(lab.findings, finding_json);
  json["speed"] = speed_json(lab.speed);
  if (!lab.speeds.empty()) json["speeds"] = array_of(lab.speeds, speed_json);
  return json;
}

Json lab_json(const LabReport& lab) {
  Json json = with_grade({{"id", lab.id}, {"title", lab.title}, {"file", lab.file}}, lab);
  json["unreached_lines"] = lab.unreached_lines;
  json["sections"] = array_of(lab.parts, [](const LabReport& part) {
    return with_grade({{"name", part.part}}, part);
  });
  return json;
}

Json fault_json(const std::pair<std::string, std::string>& fault) {
  return {{"id", fault.first}, {"message", fault.second}};
}

Json launch_json(const sim::LaunchCost& launch) {
  const Json lines = array_of(launch.lines, [&](const auto& line) {
    Json json = line_json(line.first);
    json["counters"] = line.second;
    const auto share = launch.time_shares.find(line.first);
    json["modelled_share"] = share == launch.time_shares.end() ? 0 : share->second;
    return json;
  });
  return {{"kernel", launch.kernel},
          {"counters", launch.counters},
          {"modelled_seconds", launch.modelled_seconds},
          {"modelled_limit", limit_json(launch.bottleneck)},
          {"modelled_registers", launch.occupancy.registers},
          {"modelled_occupancy", launch.occupancy.share},
          {"lines", lines}};
}

// Names and messages can hold a student's bytes, which need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(const Report& report) {
  return text_of(
      {{"schema", kSchema},
       {"seed", report.seed},
       {"score", report.score()},
       {"max_score", report.max_score()},
       {"provisional", report.is_provisional()},
       {"compiler", report.compiler},
       {"course_compiler", report.course_compiler.empty() ? Json() : Json(report.course_compiler)},
       {"gpu", report.gpu.empty() ? Json() : Json(report.gpu)},
       {"lab_faults", array_of(report.lab_faults, fault_json)},
       {"labs", array_of(report.labs, lab_json)}});
}

std::string to_json(const RunReport& report) {
  return text_of({{"schema", kSchema},
                  {"exit_code", report.exit_code},
                  {"findings", array_of(report.findings, finding_json)},
                  {"launches", array_of(report.launches, launch_json)}});
}

}  // namespace warplab
