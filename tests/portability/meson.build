samples_dep = declare_dependency(
  link_with: static_library(
    'samples',
    'kernels.c',
    'samples.c',
    'schedules.c',
    dependencies: test_support_dep,
  ),
  dependencies: test_support_dep,
)

# scripts/portability runs these two.
executable('portability_gpus', 'gpus.c', dependencies: [samples_dep, routes_dep])
executable('write_kernels', 'write_kernels.c', dependencies: samples_dep)

test(
  'portability_coverage',
  executable('portability_coverage', 'coverage.c', dependencies: samples_dep),
  suite: 'structure',
)

test('portability_scripts', find_program('python3'), args: ['-B', files('test_scripts.py')], suite: 'structure')

# CI runs the suites 'small' on a device without fp64 and 'oclgrind' on a simulator.
test(
  'portability_small',
  executable('portability_small', 'small.c', dependencies: samples_dep),
  suite: ['small', 'oclgrind'] + thorough,
  priority: early,
  timeout: 1800,
)

test(
  'portability_subgroups',
  executable('portability_subgroups', 'subgroups.c', dependencies: test_support_dep),
  suite: slow,
  timeout: 600,
)

test(
  'portability_macros',
  executable(
    'portability_macros',
    'macros.c',
    c_args: '-DTEST_COMPILER="@0@"'.format(' '.join(cc.cmd_array())),
    dependencies: samples_dep,
  ),
  suite: 'structure',
  timeout: 300,
)

clang = find_program('clang', required: false)
if clang.found()
  test(
    'portability_nvidia_opencl',
    executable(
      'portability_nvidia_opencl',
      'nvidia_opencl.c',
      c_args: '-DTEST_CLANG="@0@"'.format(clang.full_path()),
      dependencies: samples_dep,
    ),
    suite: ['structure'] + slow,
    timeout: 300,
  )
endif

if have_cuda
  test(
    'portability_nvrtc',
    executable('portability_nvrtc', 'nvrtc.c', dependencies: samples_dep),
    suite: ['nvrtc'] + slowest,
    priority: early,
    timeout: 600,
  )
endif
