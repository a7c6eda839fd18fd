library_sources += files(
  'chain.c',
  'inference.c',
  'key.c',
  'layouts.c',
  'mentions.c',
  'names.c',
  'operators.c',
  'order.c',
  'places.c',
  'problem.c',
  'traffic.c',
  'types.c',
)
