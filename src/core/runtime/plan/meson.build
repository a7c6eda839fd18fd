library_sources += files(
  'cache.c',
  'data_errors.c',
  'plan.c',
  'regions.c',
  'routine.c',
  'staging.c',
  'staging_limit.c',
  'texts.c',
  'transfer.c',
)
