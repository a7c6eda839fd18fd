library_sources += files(
  'array.c',
  'grouping.c',
  'operands.c',
  'outputs.c',
  'reader.c',
  'results.c',
  'shapes.c',
  'values.c',
)
