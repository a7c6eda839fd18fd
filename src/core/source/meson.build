library_sources += files(
  'assembly.c',
  'comparisons.c',
  'expressions.c',
  'functions.c',
  'operators.c',
  'readings.c',
  'spec.c',
  'vendors.c',
)
