#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, with
# GCC on Linux. The first fault ends the run.
#
#   tools/sanitize.sh
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all"
cat >"$scratch/Makevars" <<MAKEVARS
CXX17FLAGS = -g1 -O1 $sanitizers -D_GLIBCXX_ASSERTIONS -UNDEBUG -w
LDFLAGS += $sanitizers
MAKEVARS

# A checkout of its own keeps this build apart from the usual one.
Rscript -e 'source("tools/setup.R")
  install_needs(".", also = requirements(".", "Suggests")["testthat"])'
R_LIBS="$PWD/.rlib/$(Rscript -e 'cat(format(getRversion()[, 1:2]))')"
mkdir "$scratch/copy"
cp -R DESCRIPTION NAMESPACE R data inst man src tests tools "$scratch/copy"
cd "$scratch/copy"

# R itself is built without the sanitizers, so their runtime is loaded first.
# R never frees much of its memory, so leaks are not reported.
export R_LIBS R_MAKEVARS_USER="$scratch/Makevars"
export ASAN_OPTIONS=detect_leaks=0:alloc_dealloc_mismatch=0
LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)" \
  Rscript tools/test.R
