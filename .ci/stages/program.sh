# What a newcomer runs first.
source .ci/common.sh

scripts/demo
build/samefold check
