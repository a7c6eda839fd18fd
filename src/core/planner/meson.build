library_sources += files(
  'access.c',
  'axes/columns.c',
  'axes/cpu.c',
  'axes/general.c',
  'axes/map.c',
  'axes/rows.c',
  'axes/stage.c',
  'axes/tiles.c',
  'folds.c',
  'geometry.c',
  'recipe.c',
  'scans/scan.c',
  'scans/sections.c',
  'scans/select.c',
  'scans/tiles.c',
  'scans/walks.c',
)
library_sources += files('partials/merge.c', 'partials/pieces.c', 'partials/records.c')
