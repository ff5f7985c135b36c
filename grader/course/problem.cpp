#include "course/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace warplab {
namespace {

uint64_t bytes_without_scratch(const std::vector<Buffer>& buffers) {
  uint64_t bytes = 0;
  for (const Buffer& buffer : buffers) bytes += buffer.role == Role::kScratch ? 0 : buffer.bytes;
  return bytes;
}

// Returns the forms with that parameter fixed at each of the values that they allow it.
std::vector<Form> narrowed(const std::vector<Form>& forms, const std::string& parameter,
                           const std::vector<int>& values) {
  std::vector<Form> narrow;
  for (const Form& form : forms) {
    for (size_t i = 0; i < form.parameters.size(); ++i) {
      const problem::Range& range = form.parameters[i];
      for (const int value : values) {
        if (parameter != range.first.name || value < range.first.value || value > range.most)
          continue;
        narrow.emplace_back(form).parameters[i] =
            problem::Parameter{range.first.name, value, range.first.words};
      }
    }
  }
  return narrow;
}

bool belongs_to(const Case& test, const Part& part) {
  return std::ranges::all_of(part.cases, [&](const auto& allowed) {
    return std::ranges::count(allowed.second, test.find(allowed.first)) != 0;
  });
}

}  // namespace

const Part& part_of(const Lab& lab, const Case& test) {
  const auto part =
      std::ranges::find_if(lab.parts, [&](const Part& any) { return belongs_to(test, any); });
  return part == lab.parts.end() ? lab.parts.front() : *part;
}

// Hidden cases are neither timed nor searched around.
Problem::Problem(const LabLibraryFiles& files) : library_(std::make_shared<LabLibrary>(files)) {
  if (!files.lists_hidden_cases) domain_ = library_->state_domain();
  for (const Form& form : domain_) check_form(form);
  for (const int warp_size : {32, 64}) {
    for (Case& test : listed_[warp_size / 64] = library_->list_cases(warp_size)) {
      if (files.lists_hidden_cases) test.tier = std::min(test.tier, Tier::kLadder);
    }
  }
  if (files.lists_hidden_cases && listed_[0].empty())
    throw library_->fault_in("list_hidden_cases", "there is no case");
  measure_listed_cases();
}

Problem Problem::only(const Part& part) const {
  Problem own = *this;
  if (part.cases.empty()) return own;
  own.part_name_ = part.name;
  own.filter_ = part.cases;
  for (const auto& [parameter, values] : part.cases)
    own.domain_ = narrowed(own.domain_, parameter, values);
  for (std::vector<Case>& listed : own.listed_)
    std::erase_if(listed, [&](const Case& test) { return !belongs_to(test, part); });
  own.measure_listed_cases();
  return own;
}

void Problem::check_parts(const std::vector<Part>& parts) const {
  for (const Case& test : listed_[0]) {
    if (std::ranges::any_of(parts, [&](const Part& part) { return belongs_to(test, part); }))
      continue;
    throw library_->fault_in(
        library_->lists_hidden_cases() ? "list_hidden_cases" : "list_cases",
        fmt::format("there is a case that belongs to no part of lab.toml: {}", describe(test)));
  }
}

Problem Problem::timing(size_t index, bool and_later) const {
  Problem own = *this;
  for (std::vector<Case>& listed : own.listed_) {
    size_t timed = 0;
    std::erase_if(listed, [&](const Case& test) {
      if (test.tier != Tier::kTimed) return false;
      const size_t position = timed++;
      return position < index || (position > index && !and_later);
    });
  }
  if (own.cases(Tier::kTimed, 32).empty())
    throw missing_case(fmt::format("in the timed tier for baseline time number {}", index + 1));
  return own;
}

LabFault Problem::missing_case(std::string_view which) const {
  return library_->fault_in(
      "list_cases",
      fmt::format("{} no case {}",
                  part_name_.empty() ? "there is" : "the part '" + part_name_ + "' has", which));
}

// A slip in the domain would otherwise fail right answers, or search nothing without a word.
void Problem::check_form(const Form& form) const {
  const std::vector<Buffer> all = buffers(smallest_case(form, 32));
  for (const problem::Elements& input : form.inputs) {
    const auto buffer = std::ranges::find(all, input.buffer, &Buffer::name);
    if (buffer == all.end() || !buffer->is_filled()) {
      throw library_->fault_in("state_domain",
                               fmt::format("it names '{}', which is not an input", input.buffer));
    }
    const uint64_t bytes = buffer->element_bytes;
    const bool fits = input.type == problem::Elements::kReal
                          ? bytes == 4 || bytes == 8
                          : bytes <= 8 && input.most - input.least < std::ldexp(1, 8 * bytes);
    if (fits && input.least <= input.most) continue;
    throw library_->fault_in(
        "state_domain",
        fmt::format("it gives '{}' values that do not fit its elements", input.buffer));
  }
}

void Problem::measure_listed_cases() {
  std::vector<std::pair<Case*, std::vector<Buffer>>> with_buffers;
  std::map<std::string, uint64_t> first_lengths;
  varying_inputs_.clear();
  for (std::vector<Case>& listed : listed_) {
    if (!library_->lists_hidden_cases() &&
        std::ranges::count(listed, Tier::kChecked, &Case::tier) == 0)
      throw missing_case("in the checked tier");
    for (Case& test : listed) {
      for (const Buffer& buffer : with_buffers.emplace_back(&test, buffers(test)).second) {
        if (buffer.is_filled() &&
            first_lengths.emplace(buffer.name, buffer.length()).first->second != buffer.length())
          varying_inputs_.insert(buffer.name);
      }
    }
  }
  small_bytes_ = largest_bytes_ = host_bytes_ = 0;
  largest_product_ = 0;
  for (const auto& [test, all] : with_buffers) {
    measure(*test, all);
    if (test->tier <= Tier::kSweep) small_bytes_ = std::max(small_bytes_, test->bytes);
    largest_bytes_ = std::max(largest_bytes_, test->bytes);
    largest_product_ = std::max(largest_product_, product_of_sizes(*test));
    uint64_t on_host = 0;
    for (const Buffer& buffer : all) on_host += buffer.is_on_host ? buffer.bytes : 0;
    host_bytes_ = std::max(host_bytes_, on_host);
  }
}

std::vector<Case> Problem::cases(Tier tier, int warp_size) const {
  std::vector<Case> cases;
  for (const Case& test : listed_[warp_size / 64]) {
    if (test.tier == tier) cases.push_back(test);
  }
  return cases;
}

void Problem::measure(Case& test) const { measure(test, buffers(test)); }

void Problem::measure(Case& test, const std::vector<Buffer>& all) const {
  test.bytes = bytes_without_scratch(all);
  test.is_round = !varying_inputs_.empty() && std::ranges::all_of(all, [&](const Buffer& buffer) {
    return !varying_inputs_.contains(buffer.name) ||
           (buffer.length() >= 256 && std::has_single_bit(buffer.length()));
  });
  test.units = std::max(1.0, work_of(test, all).units);
}

const Form* Problem::form_of(const Case& test) const {
  const auto form = std::ranges::find_if(domain_, [&](const Form& any) {
    return std::ranges::equal(any.parameters, test.parameters,
                              [](const auto& range, const auto& own) {
                                return own.name == range.first.name &&
                                       own.value >= range.first.value && own.value <= range.most;
                              });
  });
  return form == domain_.end() ? nullptr : &*form;
}

double Problem::product_of_sizes(const Case& test) const {
  double product = 1;
  for (const Case::Parameter& parameter : test.parameters) {
    const auto is_size = [&](const Form& form) {
      return std::ranges::any_of(form.parameters, [&](const problem::Range& range) {
        return range.kind == problem::Range::kSize && parameter.name == range.first.name;
      });
    };
    if (std::ranges::any_of(domain_, is_size)) product *= std::max(1, parameter.value);
  }
  return product;
}

bool Problem::admit(Case& test) const {
  if (form_of(test) == nullptr || product_of_sizes(test) > largest_product_) return false;
  test.ordinal = 0;
  if (test.tier != Tier::kChecked) test.tier = Tier::kLadder;
  measure(test);
  return test.bytes <= largest_bytes_;
}

Case Problem::timed_case(int warp_size) const {
  const std::vector<Case> timed = cases(Tier::kTimed, warp_size);
  if (timed.empty())
    throw missing_case("in the timed tier, which its speed or one of its rules needs");
  return timed.front();
}

problem::Work Problem::work_of(const Case& test, const std::vector<Buffer>& all) const {
  problem::Work work{.bytes = static_cast<double>(bytes_without_scratch(all)),
                     .units = static_cast<double>(all.front().length())};
  library_->least_work(test, work);
  return work;
}

}  // namespace warplab
