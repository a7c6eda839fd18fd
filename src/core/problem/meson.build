library_sources += files(
  'functions.c',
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
