namespace warplab::problem {

void list_hidden_cases(Cases& cases) {
  cases.add(Tier::kChecked, {{"part", 1, "part B"}, {"rows", 2}, {"columns", 3}, {"file", 2}});
}

}  // namespace warplab::problem
