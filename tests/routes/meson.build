routes_dep = declare_dependency(
  link_with: static_library('routes', 'every_form.c', 'guards.c', 'routes.c', dependencies: test_support_dep),
  link_args: '-Wl,--wrap=calloc,--wrap=free',
  dependencies: test_support_dep,
)

program = executable('routes', 'main.c', dependencies: routes_dep)
foreach part, suites : {'shortcuts': [], 'every_form': slowest, 'random_problems': slowest}
  test(
    'routes_' + part,
    program,
    env: {'SAMEFOLD_TEST_FILTER': part},
    suite: ['routes'] + suites,
    priority: part == 'every_form' ? early + 1 : 0,
    timeout: 1200,
  )
endforeach

if mpirun.found()
  program = executable(
    'routes_mpi',
    'mpi.c',
    objects: libsamefold_mpi.extract_all_objects(recursive: false),
    dependencies: [routes_dep, mpi_dep],
  )
  test(
    'routes_mpi',
    mpirun,
    args: ['-n', '3', program],
    env: mpirun_environment,
    suite: ['routes', 'mpi'] + slowest,
    is_parallel: false,
    priority: -1, # After the others have compiled its kernels.
    timeout: 1200,
  )
endif
