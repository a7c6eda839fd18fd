
# nvcc builds this one by itself, so it needs a host compiler that nvcc accepts, and no sanitizer.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if (have_cuda and nvcc.found() and get_option('b_sanitize') == 'none'
    and run_command(nvcc, '-E', '-x', 'cu', '/dev/null', check: false).returncode() == 0)
  cuda_graph = custom_target(
    input: ['cuda_graph.cu', libsamefold.get_static_lib()],
    output: 'cuda_graph',
    command: [nvcc, '-I', meson.project_source_root() / 'include', '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: true,
  )
  test('cuda_graph', find_program('env'), args: cuda_graph, suite: 'examples')
endif
