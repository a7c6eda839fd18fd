library_sources += files(
  'cache.c',
  'compute.c',
  'data_errors.c',
  'grouping.c',
  'plan.c',
  'regions.c',
  'routine.c',
  'run.c',
  'staging.c',
  'texts.c',
  'transfer.c',
)
