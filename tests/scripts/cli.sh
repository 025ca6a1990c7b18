#!/usr/bin/env bash
# The command, as a user runs it. Usage: cli.sh PITCHWISE [--without-bench]
set -uo pipefail
pitchwise=$1
failures=0

# expect STATUS PATTERN ARGUMENT...: the pattern is sought in both output streams, joined to a line.
expect() {
  local status=$1 pattern=$2 output actual
  shift 2
  output=$("$pitchwise" "$@" 2>&1)
  actual=$?
  if [[ $actual != "$status" || ! ${output//$'\n'/ } =~ $pattern ]]; then
    printf 'FAILED: pitchwise %s\nwanted status %s and /%s/, got %s and:\n%s\n' \
      "$*" "$status" "$pattern" "$actual" "$output"
    failures=$((failures + 1))
  fi
}

expect 0 'version +[0-9.]+ simd +[A-Z].* threads +[1-9].* devices +cpu' info
PITCHWISE_THREADS=5 expect 0 'threads +5' info
PITCHWISE_THREADS=none expect 1 'PITCHWISE_THREADS is "none"' info
expect 0 '^[0-9]+\.[0-9]+\.[0-9]+$' --version
expect 0 'bench.*explain.*info' --help

expect 0 'folds to +6000 contiguous bytes' explain --width 100 --height 20 --depth 3
expect 0 'folds to +10 contiguous bytes' explain --width 010
expect 0 '2160 rows of 3840 B.*source stride 4096.*kernel +wide rows.*because' \
  explain --width 3840 --height 2160 --src-pitch 4096
expect 0 'x 4, source stride 32.*x 3, source stride 160' \
  explain --width 8 --height 4 --depth 3 --src-pitch 32 --src-height 5
expect 0 'transpose in tiles' explain --shape 500,500 --element 4 --src-strides 4,2000
expect 0 'source stride -4' explain --shape 500,500 --element 4 --src-strides 2000,-4

expect 0 'device memory to device memory.*kernel +1 region.*realigned 16 B.*launch +one, on all SMs' \
  explain --device --width 300 --height 100 --src-pitch 333
expect 0 'pinned memory to device memory.*kernel +1000 regions.*at most 12 SMs' \
  explain --device cuda:0 --from pinned --width 4096 --count 1000
expect 0 'driver +1000 regions.*from 28 KiB on' explain --device --from pinned --width 65536 --count 1000
expect 0 'driver +1 region.*cannot reach pageable' explain --device --from pageable --width 8 --engine kernel
expect 0 'kernel +1 region.*asked for.*at most 3 SMs' explain --device --width 99 --engine kernel --sms 3
expect 0 'folds to' explain --device cpu --width 8

expect 2 'required'
expect 2 'frobnicate' frobnicate
expect 2 '--colour' info --colour
expect 2 'give --width or --shape' explain
expect 2 '--width.*"-4"' explain --width=-4
expect 2 '--width.*"0"' explain --width 0
expect 2 '--width.*"4k"' explain --width 4k
expect 2 '--height requires --width' explain --height 4
expect 2 'excludes' explain --width 4 --shape 4
expect 2 '--src-pitch: 3 is less than --width \(4\)' explain --width 4 --src-pitch 3
expect 2 '--dst-height: 1 is less than --height \(2\)' explain --width 4 --height 2 --dst-height 1
expect 2 'overflows' explain --width 4000000000 --height 4000000000
expect 2 '9 axes' explain --shape 1,1,1,1,1,1,1,1,1
expect 2 'has 2 axes, but strides \(1\) has 1' explain --shape 4,4 --src-strides 1
expect 2 '"gpu" is neither cpu nor cuda:N' explain --width 4 --device gpu
expect 2 '--engine: it needs --device' explain --width 4 --engine kernel
expect 2 '--from.*host' explain --device --width 4 --from host
expect 2 'no GPU holds' explain --device --width 1000000000000 --count 1000

[[ ${2-} != --without-bench ]] || exit $((failures != 0))

expect 0 'Usage: pitchwise bench .*--quick.*--width.*--device' bench --help
expect 2 '^pitchwise: .*--colour' bench --colour
expect 0 '3000 rows of 100 B +2 .*row loop.*x.*plain byte loop' \
  bench --quick --cached --threads 2 --width 100 --height 3000 --dst-pitch 256 --dst-offset 3
expect 0 'plain byte loop' bench --quick --cached --shape 50,70 --element 3 --dst-strides=-3,150
expect 0 '^\{.*"name": "cached 16 x 16 B".*"verified": true.*"ratio": [0-9].*\}$' \
  bench --quick --json --filter '16 x 16'
expect 0 'halo 26 d1 pack \(plan\).*geometric mean' bench --quick --filter 'halo 26 d1,fill 8 B'
expect 1 'needs [0-9]+ MiB of memory' bench --width 1000000 --height 100000000
PITCHWISE_CUDA_DRIVER=/nowhere/libcuda.so.1 expect 1 "NVIDIA's driver cannot be loaded.*pitchwise run" \
  bench --device cuda:0
expect 2 'overlaps itself.*\(2, 1\) for shape \(4, 4\)' bench --shape 4,4 --dst-strides 2,1
expect 2 '--threads.*"0"' bench --threads 0
expect 2 'no case matches "\{nothing\}"' bench --quick --filter '{nothing}'
expect 2 '--cached' bench --cached
expect 2 '--count: it needs --width or --shape' bench --device --count 4
expect 2 '--threads: it is for the CPU' bench --device --threads 2

((failures == 0))
