library_sources += files(
<<<<<<< HEAD
  'chain.c',
=======
  'functions.c',
>>>>>>> math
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
