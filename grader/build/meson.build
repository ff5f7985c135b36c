build_dep = declare_dependency(
  link_with: static_library(
    'build',
    'builder.cpp',
    'cache.cpp',
    'compilers.cpp',
    'dependencies.cpp',
    'diagnostics.cpp',
    'jobs.cpp',
    'missing_features.cpp',
    'recipes.cpp',
    'respell.cpp',
    'stage.cpp',
    dependencies: [course_dep, sandbox_dep],
    override_options: unoptimised,
  ),
  dependencies: [course_dep, sandbox_dep],
)
