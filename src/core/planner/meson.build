library_sources += files(
  'access.c',
  'draft.c',
  'geometry.c',
  'job.c',
  'operands.c',
  'patches.c',
  'recipe.c',
  'subproblem.c',
)
