# The program. It only parses the command line, and calls the libraries.
warplab = executable(
  'warplab',
  'complete.cpp',
  'instructor_commands.cpp',
  'main.cpp',
  'options.cpp',
  'student_commands.cpp',
  cpp_args: version_macro,
  include_directories: own_headers,
  dependencies: [
    authoring_dep,
    bench_dep,
    calibration_dep,
    inspect_dep,
    platforms_dep,
    release_dep,
    setup_dep,
    student_dep,
    dependency('CLI11'),
  ],
  override_options: unoptimised,
  install: true,
)

share = get_option('datadir')
install_data('completions/warplab.bash', rename: 'warplab', install_dir: share / 'bash-completion/completions')
install_data('completions/_warplab', install_dir: share / 'zsh/site-functions')
install_data('completions/warplab.fish', install_dir: share / 'fish/vendor_completions.d')
