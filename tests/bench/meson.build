test('bench_report', find_program('python3'), args: ['-B', files('test_bench.py')], suite: 'bench')

# It fails if any case's bits differ from the general schedule's.
test(
  'bench_tune',
  bench_tune,
  args: ['sum f32 37x1001 axes=1 strides=-1003,1 offset=3', 'sum f32 2^16 style=gpu'],
  suite: ['bench'] + slowest,
  timeout: 300,
)
