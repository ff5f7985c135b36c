# The program: the command line, and the commands that only print what a library returns.
warplab = executable(
  'warplab',
  'calibrate.cpp',
  'check_program.cpp',
  'complete.cpp',
  'doctor.cpp',
  'explain_code.cpp',
  'grade.cpp',
  'hint.cpp',
  'instructor_commands.cpp',
  'main.cpp',
  'options.cpp',
  'student_commands.cpp',
  'watch.cpp',
  cpp_args: version_macro,
  include_directories: own_headers,
  dependencies: [quiz_dep, explain_dep, release_dep, dependency('CLI11')],
  override_options: barely_optimised,
  install: true,
)

share = get_option('datadir')
install_data('completions/warplab.bash', rename: 'warplab', install_dir: share / 'bash-completion/completions')
install_data('completions/_warplab', install_dir: share / 'zsh/site-functions')
install_data('completions/warplab.fish', install_dir: share / 'fish/vendor_completions.d')
