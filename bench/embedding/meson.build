if have_cuda
  executable('embedding', 'embedding.c', dependencies: [samefold_private_dep, math_dep])
endif
