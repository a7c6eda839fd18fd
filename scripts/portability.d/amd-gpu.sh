# AMD's GPUs with 64 and 32 lanes, only compiled for.
source scripts/targets.sh

install_packages clang-15 rocm-device-libs
compile_for amd gfx90a gfx1030 \
    --files "$(command -v clang-15)" /usr/lib/x86_64-linux-gnu/amdgcn/bitcode/*
