# Developers' tools, which reach past the public interface and read their kernels from this folder.
bench_harness = static_library(
  'bench_harness',
  files('harness/data.c', 'harness/problem.c', 'harness/session.c'),
  c_args: '-DBENCH_DIRECTORY="@0@"'.format(meson.current_source_dir()),
  dependencies: [language_dep, math_dep],
  pic: true,
)
bench_harness_dep = declare_dependency(
  link_with: bench_harness,
  include_directories: '.',
  dependencies: [language_dep, math_dep],
)

bench_tune = executable('tune', 'tune.c', dependencies: bench_harness_dep)

# run.py uses these two.
executable(
  'examples_against_plain',
  files('examples/contest.c', 'examples/main.c'),
  include_directories: '../examples',
  dependencies: [bench_harness_dep, pair_forces_dep],
)
shared_module(
  'harness',
  name_prefix: '',
  link_whole: bench_harness,
  dependencies: [language_dep, math_dep],
)

subdir('embedding')
subdir('distributed')
