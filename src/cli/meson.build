# The program itself is declared in the top folder, which makes it build/samefold.
cli_commands = files(
  'commands/bench.c',
  'commands/bench_cases.c',
  'commands/check.c',
  'commands/compute.c',
  'commands/devices.c',
  'commands/explain.c',
  'commands/help.c',
  'main.c',
)

# What the commands are built on, which the generator of check/digests.h links too.
cli_sources = files(
  'arrays/array.c',
  'arrays/elements.c',
  'arrays/npy.c',
  'arrays/random.c',
  'arrays/reader.c',
  'arrays/writer.c',
  'check/trial.c',
  'failure.c',
  'jobs/inputs.c',
  'jobs/job.c',
  'jobs/request.c',
  'parallel.c',
  'progress.c',
  'words.c',
)
cli_dep = declare_dependency(
  link_with: static_library(
    'cli',
    cli_sources,
    include_directories: public_include,
    link_with: libsamefold.get_static_lib(),
  ),
  include_directories: public_include,
  dependencies: [library_deps, math_dep],
)
