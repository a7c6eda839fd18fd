# Installs all that the stages need.
source .ci/common.sh

install_build_packages
install_packages libcmocka-dev libdlpack-dev python3-dev git g++ gfortran cmake xz-utils \
    clang clang-format clang-tidy libclang-rt-dev lld llvm shellcheck \
    oclgrind mesa-opencl-icd libopenmpi-dev openmpi-bin libmpfr-dev \
    gcc-aarch64-linux-gnu gcc-mingw-w64-x86-64-posix musl-tools clang-15 rocm-device-libs

# Pinned, so that a new release's new warnings arrive when we choose.
install_python_tools ruff==0.17.8 mypy==2.5.0 numpy==2.4.6 mpmath==1.3.0

if command -v micromamba >/dev/null && [[ ! -d $newer_pocl ]]; then
    micromamba create --quiet --yes --prefix "$tools/pocl" --channel conda-forge pocl-cpu=7.1
fi

# Compiling with NVRTC takes only the Toolkit's headers and that one library.
if [[ -z $(python3 src/backend_cuda/find_headers.py) ]]; then
    install_python_tools 'nvidia-cuda-runtime==13.0.*' 'nvidia-cuda-nvrtc==13.0.*'
fi
