#!/usr/bin/env bash
# Style and static checks.
#
#   tools/lint.sh r|format|warnings|tidy [C++ FILE...]
#
# "r" needs examlens installed, to know which functions exist.
set -euo pipefail
cd "$(dirname "$0")/.."

check=$1
shift
files=("$@")
if [ ${#files[@]} -eq 0 ]; then
  mapfile -t files < <(find src \( -name '*.cpp' -o -name '*.h' \) \
    ! -name RcppExports.cpp)
fi

# Runs a compiler-like command on each source file. Other people's headers are
# system headers, whose warnings are not ours.
on_sources() {
  local system
  mapfile -t system < <(Rscript -e 'writeLines(paste0("-isystem", c(
    R.home("include"),
    file.path(find.package(c("Rcpp", "RcppEigen")), "include")
  )))')
  printf '%s\n' "${files[@]}" | grep '\.cpp$' |
    xargs -P "$(nproc)" -I{} "$@" -std=c++17 -fopenmp -DNDEBUG -Isrc \
      "${system[@]}"
}

case $check in
r)
  Rscript -e 'library(testthat)
    # Tests and benchmarks call functions that these files define.
    helpers <- Sys.glob(c(
      "tests/testthat/helper-*.R", "inst/bench/timing.R", "inst/bench/cases.R",
      "inst/bench/inputs.R", "inst/bench/plain.R", "inst/bench/race.R",
      "inst/validation/page.R", "inst/validation/dcm.R"
    ))
    for (file in helpers) source(file)
    lints <- lintr::lint_dir(pattern = "[.]R$")
    print(lints)
    quit(status = as.integer(length(lints) > 0))'
  ;;
format) clang-format --dry-run --Werror "${files[@]}" ;;
warnings) on_sources g++ -O2 -c {} -o /dev/null -Wall -Wextra -Werror ;;
tidy) on_sources clang-tidy --quiet {} -- ;;
*)
  echo "Unknown check: $check" >&2
  exit 2
  ;;
esac
