source .ci/common.sh

scripts/lint
python3 -B kernels/functions/derive.py check
