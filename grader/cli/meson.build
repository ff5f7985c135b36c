warplab = executable(
  'warplab',
  'answer_times.cpp',
  'autograde.cpp',
  'bench.cpp',
  'bench_class.cpp',
  'bench_model.cpp',
  'bench_simulator.cpp',
  'calibrate.cpp',
  'class.cpp',
  'command_line.cpp',
  'complete.cpp',
  'doctor.cpp',
  'explain.cpp',
  'grade.cpp',
  'hint.cpp',
  'main.cpp',
  'new_lab.cpp',
  'package.cpp',
  'release.cpp',
  'run.cpp',
  'setup.cpp',
  'verify.cpp',
  'watch.cpp',
  cpp_args: version_macro,
  dependencies: [score_dep, report_dep, explain_dep, classroom_dep, release_dep, dependency('CLI11')],
  override_options: unoptimised,
  install: true,
)

share = get_option('datadir')
install_data('completions/warplab.bash', rename: 'warplab', install_dir: share / 'bash-completion/completions')
install_data('completions/_warplab', install_dir: share / 'zsh/site-functions')
install_data('completions/warplab.fish', install_dir: share / 'fish/vendor_completions.d')
