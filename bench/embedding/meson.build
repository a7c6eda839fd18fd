if have_cuda
  executable('embedding', 'embedding.c', dependencies: [samefold_private_dep, math_dep])
endif
executable('planning', 'planning.c', c_args: '-DTIME_ENQUEUE', dependencies: samefold_dep)
executable('first_results', 'first_results.c', dependencies: samefold_dep)
opencl_loader_dep = dependency('OpenCL', required: false)
if have_opencl and opencl_loader_dep.found()
  executable('small_call', 'small_call.c', dependencies: [samefold_private_dep, opencl_loader_dep])
endif
