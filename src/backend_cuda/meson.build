# Only the Toolkit's headers are needed to build: its libraries are loaded at run time.
cuda_include = ''
if not get_option('cuda').disabled()
  cuda_include = run_command(find_program('find_headers.py'), check: true).stdout().strip()
endif
cuda_headers_dep = declare_dependency(
  compile_args: cuda_include in ['', '/usr/include'] ? [] : ['-isystem', cuda_include],
)
have_cuda = get_option('cuda').require(
  cuda_include != '' and cc.has_header_symbol('cuda.h', 'cuLaunchKernelEx', dependencies: cuda_headers_dep),
  error_message: 'install the CUDA Toolkit, 11.8 or later, or set CUDA_PATH, or pip install nvidia-cuda-runtime nvidia-cuda-nvrtc',
).allowed()

library_sources += files('interop.c')
if have_cuda
  library_sources += files(
    'api.c',
    'arena.c',
    'backend.c',
    'compiler.c',
    'device.c',
    'memory.c',
    'scope.c',
  )
  library_deps += cuda_headers_dep
else
  library_sources += files('absent.c')
endif
summary('CUDA', have_cuda, bool_yn: true, section: 'Backends')
