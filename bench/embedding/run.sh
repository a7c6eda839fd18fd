#!/usr/bin/env bash
# Measures what Samefold costs an application: docs/performance.md explains the figures.
set -euo pipefail
cd "$(dirname "$0")/../.."
program=build/bench/embedding/embedding

# A cache of our own, and none of the driver's, so that the first run is really cold.
SAMEFOLD_CACHE_DIR=$(mktemp -d)
trap 'rm -r "$SAMEFOLD_CACHE_DIR"' EXIT
export SAMEFOLD_CACHE_DIR SAMEFOLD_BACKEND=${SAMEFOLD_BACKEND:-cuda}

CUDA_CACHE_DISABLE=1 $program first
$program first
$program overhead latency
python3 bench/embedding/torch_latency.py
$program lengths threads
