example_include = include_directories('../../examples')
executable(
  'streaming',
  'streaming.c',
  include_directories: example_include,
  dependencies: samefold_private_dep,
)
if mpi_dep.found()
  executable(
    'allreduce',
    'allreduce.c',
    include_directories: example_include,
    dependencies: samefold_mpi_dep,
  )
endif
