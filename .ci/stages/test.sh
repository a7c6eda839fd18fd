# The whole suite, with GCC's warnings as errors. Requiring CUDA and MPI means that the NVRTC
# compiles and the MPI tests cannot quietly drop out.
source .ci/common.sh

configure build -Dwerror=true -Dcuda=enabled -Dopencl=enabled -Dmpi=enabled
scripts/test
meson test -C build --print-errorlogs --suite slow
meson test -C build --list --suite mpfr | grep functions_accuracy # It needs MPFR to be built.
