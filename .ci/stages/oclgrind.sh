# Every schedule on a simulator that reports data races and stray accesses.
source .ci/common.sh

export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so SAMEFOLD_BACKEND=opencl
# Its optimiser takes minutes over our kernels, and inlining leaves an intrinsic that it lacks.
export OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -Dalways_inline='
build/samefold devices | grep Oclgrind
run_suite build oclgrind --wrapper "$PWD/.ci/empty-oclgrind-log"
