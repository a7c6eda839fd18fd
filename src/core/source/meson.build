library_sources += files(
  'arguments.c',
  'comparisons.c',
  'draft.c',
  'expressions.c',
  'operands.c',
  'operators.c',
  'patches.c',
  'readings.c',
)
