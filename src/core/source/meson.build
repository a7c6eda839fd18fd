library_sources += files(
  'arguments.c',
  'draft.c',
  'expressions.c',
  'operands.c',
  'operators.c',
  'patches.c',
)
