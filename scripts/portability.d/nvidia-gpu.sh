# NVIDIA's GPUs from Volta to Blackwell, only compiled for. NVRTC 13 has dropped sm_70, for which
# the library takes release 12.
source scripts/targets.sh

once unpack_wheels nvidia-cuda-nvrtc-cu12==12.9.86 nvidia-cuda-nvrtc==13.0.88
newer=(sm_{75,80,86,89,90,100,120})
if $QUICK; then newer=(sm_120); fi
export NVRTC=$folder/wheels/nvidia/cuda_nvrtc/lib/libnvrtc.so.12
compile_for nvidia sm_70 --files "$NVRTC"
NVRTC=$folder/wheels/nvidia/cu13/lib/libnvrtc.so.13
compile_for nvidia "${newer[@]}" --files "$NVRTC"
