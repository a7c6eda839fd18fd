source .ci/common.sh

scripts/lint
