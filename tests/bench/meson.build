test('bench_report', find_program('python3'), args: ['-B', files('test_bench.py')], suite: 'bench')

# It fails if any case's bits differ from the general schedule's.
test(
  'bench_tune',
  bench_tune,
  args: ['sum f32 37x1001 axes=1 strides=-1003,1 offset=3', 'sum f32 2^16 style=gpu'],
  suite: ['bench'] + slowest,
  timeout: 300,
)

recipes_folder = '../../examples/recipes'
test(
  'recipe_schedules',
  executable(
    'recipe_schedules',
    ['recipe_schedules.c', recipes_folder / 'pairs.c', recipes_folder / 'rows.c'],
    c_args: '-Dsamefold_compute=plan_only',
    include_directories: recipes_folder,
    dependencies: test_support_dep,
  ),
  suite: 'bench',
)

# Its runs of the suite are skipped unless PyTorch, SciPy and the Python package are installed.
test('bench_jobs', find_program('python3'), args: ['-B', files('test_jobs.py')], suite: 'bench', timeout: 300)
