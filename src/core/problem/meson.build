library_sources += files(
  'array.c',
  'grouping.c',
  'key.c',
  'names.c',
  'operators.c',
  'places.c',
  'problem.c',
  'results.c',
  'shapes.c',
  'traffic.c',
  'types.c',
)
