# shellcheck shell=bash
# For scripts to source: runs commands as named steps, and prints how long each took.

# step TITLE COMMAND...     Ends the script if the command fails.
step() {
  local start=$SECONDS
  echo "== $1"
  "${@:2}"
  printf '== %s: %d s\n' "$1" $((SECONDS - start))
}

# run_ctest PRESET ARGUMENTS...     With PITCHWISE_NO_SKIPS set, a test that is skipped fails.
run_ctest() {
  local results=$PWD/build/$1.xml
  ctest --preset "$1" --parallel "$(nproc)" --output-junit "$results" "${@:2}"
  [[ -n ${PITCHWISE_NO_SKIPS:-} ]] && grep -B1 '<skipped' "$results" >&2 || return 0
  echo "error: the tests above were skipped; $results says why" >&2
  return 1
}

# sanitize PRESET     The preset is asan or tsan, or one of those and "-short".
sanitize() {
  cmake --preset "${1%-short}" >/dev/null
  step "$1: build" cmake --build --preset "$1"
  step "$1: tests" run_ctest "$1"
}
