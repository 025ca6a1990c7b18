#!/usr/bin/env bash
# scripts/gpu-check from its bundle: on the drop-in, and on a mock driver that passes for a card.
# Usage: gpu-check.sh SOURCE BUILD C_COMPILER TOOLKIT [PYTHON]
set -euo pipefail
source=$1 build=$2 cc=$3 toolkit=$4
drop_in=$build/lib/pitchwise
if [[ ! -e $build/src/backends/gpu/kernels.ptx ]]; then
  echo "skipped: the build found no compiler for the GPU kernels"
  exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PITCHWISE_TEST_PATIENCE=60

# expect FILE PATTERN...
expect() {
  local pattern
  for pattern in "${@:2}"; do
    grep -qE -- "$pattern" "$1" && continue
    echo "FAILED: no line matches /$pattern/ in $1:"
    cat "$1"
    exit 1
  done
}

"$source/scripts/gpu-bundle" "$build" bundle.tar.gz
(($(stat -c %s bundle.tar.gz) < 50 << 20))
tar -xzf bundle.tar.gz
LD_LIBRARY_PATH=$work/gpu-check/lib ldd gpu-check/bin/* | grep '=>' | grep -v "=> $work/" >outside
if grep -E 'fmt|hwy|omp|gtest|gmock|pitchwise|not found' outside; then exit 1; fi

PATH=$toolkit/bin:$PATH LD_LIBRARY_PATH=$drop_in gpu-check/gpu-check --out ours bench sweep cub sanitizer
expect ours/sweep.txt '^to_host.wide_row_bytes +right both ways'
expect ours/summary.txt 'is not a GPU' '^bench +passed.*bytes only' '^sanitizer +skipped.*needs a GPU'
[[ ! -x $toolkit/bin/nvcc ]] || expect ours/summary.txt '^cub +skipped.*it compiles'

# nproc obeys this variable, which keeps the step short.
LD_LIBRARY_PATH=$drop_in OMP_NUM_THREADS=1 gpu-check/gpu-check --out cpu scaling
expect cpu/scaling.txt '^1024 rows of 4096 B +1 .*row loop'

PITCHWISE_TEST_FORMS='Matrices.*/vectorised:Instructions.*/video' LD_LIBRARY_PATH=$drop_in \
  gpu-check/gpu-check --out forms forms
expect forms/summary.txt '^forms +passed.* in 0 of ([2-9]|[1-9][0-9]) tests'

if [[ -n ${5-} ]]; then
  PITCHWISE_TEST_PYTHON=$5 LD_LIBRARY_PATH=$drop_in gpu-check/gpu-check --out python python
  expect python/summary.txt '^python +passed.* 2 tests pass, 0 fail'
fi

mkdir mock
"$cc" -shared -fPIC -D_GNU_SOURCE "$source/tests/gpu/other_driver.c" -o mock/libcuda.so.1 \
  -Wl,--no-as-needed "$drop_in/libcuda.so.1" -Wl,-rpath,"$drop_in",--disable-new-dtags -ldl
LD_LIBRARY_PATH=$work/mock gpu-check/gpu-check --out other abi
expect other/summary.txt 'cuda:0 is Mock card 0' '^abi +passed.*differs from the drop-in in [3-9] of'
expect other/differences.txt \
  'memory_test.cpp:[0-9]+: .*MemFreeHost.* = 999; the drop-in has invalid_value = 1$' \
  'streams_test.cpp:[0-9]+: .*MemsetD8.*pinned' 'then it crashed with status 139'

# A test that hangs loses no other, and a sanitizer that cannot run is no failure.
mkdir hanging
cp -r gpu-check/{bin,lib,gpu-check} hanging
cat >hanging/bin/test_gpu <<'END'
#!/bin/sh
case $* in
  *--gtest_list_tests*) printf 'Suite.\n  Hangs\n  Passes\n  Skips\n' ;;
  *Hangs) exec sleep 600 ;;
  *Skips) exit 77 ;;
esac
END
ln -s /bin/false mock/compute-sanitizer
PATH=$work/mock:$PATH PITCHWISE_TEST_PATIENCE=1 LD_LIBRARY_PATH=$work/mock \
  hanging/gpu-check --out hang backend sanitizer && exit 1
expect hang/summary.txt '^backend +FAILED.* 1 tests pass, 1 fail, 1 are skipped' '^sanitizer +skipped.*cannot run'
expect hang/failures.txt '^Suite.Hangs$' 'it blocked for 10 s'

# Over the drop-in no timing is given; over a driver that passes for a card they are.
expect ours/bench.txt 'halo 26 .* right by Pitchwise, Pitchwise plan, driver batch, driver loop$'
"$build/bin/pitchwise" run -- "$build/bin/pitchwise" bench --device cuda:0 --json \
  --from pageable --to pinned --shape 30,40 --src-strides 1,30 --count 3 >json
expect json '"software": true' '"Pitchwise plan"'
if grep -E 'GB/s|[0-9]x|seconds|gb_per_s' ours/bench.txt json; then exit 1; fi
bench() { PITCHWISE_CUDA_DRIVER=$work/mock/libcuda.so.1 "$build/bin/pitchwise" bench --device --quick "$@"; }
bench --filter 'unlike,x 64-256' >table
expect table '^case +us +GB/s +contiguous +driver +CUB' \
  'unlike boxes \(plan\) +[0-9.]+ +[0-9.]+ +[0-9.]+x +[0-9.]+x +-(  faster: driver)?$'
# A row names the driver exactly if its ratio to the driver is below 1.
if grep -E 'x +0\.[0-9]+x +-$|x +[1-9][0-9.]*x +-  faster' table; then exit 1; fi
bench --sweep >table
expect table '^link_sms +crossover (above|at or below) [0-9]+;' '^  2: [0-9.]+x  4: '
bench --json --width 100 --height 9 --src-pitch 128 >json
expect json '"software": false' '"gb_per_s": [0-9]' '"driver": [0-9]'

PITCHWISE_CUDA_DRIVER=$drop_in/libcuda.so.1 "$build/bin/pitchwise-cub-bench" mock/libcuda.so.1 >table
expect table '^KV .* right by .*, CUB$'
