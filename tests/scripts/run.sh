#!/usr/bin/env bash
# The launcher, as a user runs it. Usage: run.sh PITCHWISE C_COMPILER
# shellcheck disable=SC2016  # the quoted commands are for the shells that the launcher starts
set -uo pipefail
pitchwise=$(realpath "$1")
compiler=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
unset "${!PITCHWISE_@}"
failures=0

# expect STATUS PATTERN COMMAND...: the pattern is sought in both output streams, joined to a line.
expect() {
  local status=$1 pattern=$2 output actual
  shift 2
  output=$(timeout 30 "$@" 2>&1)
  actual=$?
  if [[ $actual != "$status" || ! ${output//$'\n'/ } =~ $pattern ]]; then
    printf 'FAILED: %s\nwanted status %s and /%s/, got %s and:\n%s\n' \
      "$*" "$status" "$pattern" "$actual" "$output"
    failures=$((failures + 1))
  fi
}

compile() { "$compiler" -x c "$@" || exit 1; }

run=("$pitchwise" run)

# Stand-ins for an installed driver. Each reports version -1.
cat >decoy.c <<'EOF'
int cuDriverGetVersion(int* version) { *version = -1; return 0; }
int hipRuntimeGetVersion(int* version) { *version = -1; return 0; }
EOF
cat >linked.c <<'EOF'
#include <stdio.h>
int GET_VERSION(int* version);
int main(void) {
  int version = 0;
  const int status = GET_VERSION(&version);
  printf("%d\n", version);
  return status;
}
EOF
# Loads every library named, then prints the version of each.
cat >versions.c <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
int main(int count, char** names) {
  void* libraries[count];
  for (int i = 1; i < count; ++i) {
    libraries[i] = dlopen(names[i], RTLD_NOW | RTLD_GLOBAL);
    if (libraries[i] == NULL) return puts(dlerror()), 1;
  }
  for (int i = 1; i < count; ++i) {
    const char* call = strstr(names[i], "libcuda") ? "cuDriverGetVersion" : "hipRuntimeGetVersion";
    int version = 0;
    if (((int (*)(int*))dlsym(libraries[i], call))(&version) != 0) return 1;
    printf("%d\n", version);
  }
}
EOF
cat >device.c <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#define CALL(name, ...) ((int (*)(__VA_ARGS__))dlsym(hip, #name))
int main(int count, char** arguments) {
  void* hip = dlopen("libamdhip64.so.7", RTLD_NOW);
  if (hip == NULL || count != 2) return 1;
  if (strcmp(arguments[1], "describe") == 0) {
    int devices = 0;
    size_t bytes = 0;
    CALL(hipGetDeviceCount, int*)(&devices);
    CALL(hipDeviceTotalMem, size_t*, int)(&bytes, devices - 1);
    printf("%d of %zu\n", devices, bytes);
  } else if (strcmp(arguments[1], "allocate") == 0) {
    void* address;
    printf("%d\n", CALL(hipMalloc, void**, size_t)(&address, 3 << 20));
  } else {
    for (int i = 0; i < 3; ++i) printf("%d\n", CALL(hipGraphicsUnregisterResource, void*)(NULL));
  }
}
EOF
# With an auditing library loaded, glibc fits such variables into a small reserve. rustc has about
# this many bytes of them.
cat >tls.c <<'EOF'
__attribute__((tls_model("initial-exec"))) __thread char block[24576];
int use_block(int* value) { *value = ++block[0]; return 0; }
EOF
mkdir decoys
for name in libcuda.so.1 libamdhip64.so.6; do
  compile decoy.c -shared -fPIC -Wl,-soname,$name -o decoys/$name
done
ln -s libamdhip64.so.6 decoys/libamdhip64.so
compile tls.c -shared -fPIC -o decoys/libtls.so
rpath=(-Ldecoys "-Wl,--disable-new-dtags,-rpath,$work/decoys")
compile linked.c -DGET_VERSION=cuDriverGetVersion "${rpath[@]}" -l:libcuda.so.1 -o cuda_rpath
compile linked.c -DGET_VERSION=hipRuntimeGetVersion "${rpath[@]}" -lamdhip64 -o hip_rpath
compile linked.c -DGET_VERSION=use_block "${rpath[@]}" -ltls -o large_tls
compile versions.c -ldl -o versions
compile device.c -ldl -o device
cuda='1[0-9]{4}' rocm5='5[0-9]{7}' rocm6='6[0-9]{7}' rocm7='7[0-9]{7}'

# Arguments, streams and statuses.
expect 0 '^<a  b><><--><--devices><x><--help><\*>$' \
  "${run[@]}" -- printf '<%s>' 'a  b' '' -- --devices x --help '*'
expect 0 '^<--verbose><--><-h>$' "${run[@]}" --devices 2 printf '<%s>' --verbose -- -h
expect 0 '^out: in err: aside$' bash -c \
  'echo in | "$0" run -- sh -c "cat; echo aside >&2" >out 2>err; echo "out: $(<out) err: $(<err)"' \
  "$pitchwise"
expect 37 '^$' "${run[@]}" -- sh -c 'exit 37'
expect 127 'cannot run \./absent' "${run[@]}" -- ./absent
expect 126 'cannot run \./decoy\.c' "${run[@]}" -- ./decoy.c
expect 0 '^1$' "${run[@]}" -- ./large_tls

# Signals. The program's parent hears of a death by signal, not of an exit with 128 more.
expect 125 'signal 15' xargs -a /dev/null "${run[@]}" -- sh -c 'kill -TERM $$'
mkfifo ready
expect 42 '^$' bash -c '
  "$0" run -- sh -c "trap \"exit 42\" USR1; echo >ready; for i in \$(seq 100); do sleep 0.1; done" &
  read -r <ready
  kill -USR1 $!
  wait $!' "$pitchwise"

# An installed driver wins without the launcher, and loses with it.
against_decoy() {
  expect 0 '^-1$' env LD_LIBRARY_PATH="$2" "${@:3}"
  expect 0 "^$1\$" env LD_LIBRARY_PATH="$2" "${run[@]}" -- "${@:3}"
}
against_decoy "$cuda" "$work/decoys" ./versions libcuda.so.1
against_decoy "$rocm6" "$work/decoys" ./versions libamdhip64.so.6
against_decoy "$cuda" '' ./cuda_rpath
against_decoy "$rocm6" '' ./hip_rpath
against_decoy "$cuda" '' ./versions "$work/decoys/libcuda.so.1"
against_decoy "$rocm6" '' ./versions "$work/decoys/libamdhip64.so.6"
against_decoy "$rocm6" '' ./versions "$work/decoys/libamdhip64.so"
against_decoy "$cuda" '' sh -c 'sh -c "./cuda_rpath; exit"; exit'
expect 0 ':/kept$' env LD_LIBRARY_PATH=/kept "${run[@]}" -- printenv LD_LIBRARY_PATH

# Each soname is its own ROCm, whatever --rocm says and whatever else is loaded.
for major in 5 6 7; do
  version="^${major}[0-9]{7}\$"
  expect 0 "$version" "${run[@]}" --rocm $((5 + major % 3)) -- ./versions libamdhip64.so.$major
  expect 0 "$version" "${run[@]}" --rocm $major -- ./versions libamdhip64.so
  expect 0 "^$major\.[0-9]+\.[0-9]+-[a-z]+\$" "${run[@]}" --rocm $major -- hipconfig --version
done
expect 0 "^$rocm5 $rocm7 $rocm6 $cuda\$" \
  "${run[@]}" -- ./versions libamdhip64.so.{5,7,6} libcuda.so
expect 0 "^$rocm7\$" "${run[@]}" -- ./versions libamdhip64.so

# Flags.
expect 0 "^1 of $((8 << 30))\$" "${run[@]}" -- ./device describe
expect 0 "^3 of $((1 << 30))\$" "${run[@]}" --devices 3 --memory 1G -- ./device describe
expect 0 "^2 of $((5 << 20))\$" "${run[@]}" --devices=2 --memory=5M ./device describe
expect 0 '^0$' "${run[@]}" --memory 4M --verbose -- ./device allocate
expect 0 '^2$' "${run[@]}" --memory 2M -- ./device allocate
expect 0 "^pitchwise: hipMalloc: .*$((3 << 20)).* 2\$" \
  "${run[@]}" --memory 2M --verbose -- ./device allocate
for flag in --devices={0,65,-1,two} --memory={0,-1,lots} --rocm={4,8} --unknown; do
  expect 2 "${flag%=*}" "${run[@]}" "$flag" -- true
  expect 2 "${flag%=*}" "$pitchwise" env "$flag"
done
expect 2 'needs a program' "${run[@]}"
expect 2 'needs a program' "${run[@]}" --devices 2 --
expect 0 '^pitchwise: hipGraphicsUnregisterResource: [^:]*not support[^:]* 801 801 801$' \
  "${run[@]}" -- ./device unsupported

# An inner launcher keeps the outer one's settings unless told otherwise, and adds no second copy.
expect 0 "^2 of $((1 << 30))\$" \
  "${run[@]}" --devices 3 --memory 1G -- "${run[@]}" --devices 2 -- ./device describe
expect 0 "^$rocm5\$" "${run[@]}" --rocm 5 -- "${run[@]}" -- ./versions libamdhip64.so
expect 0 "^$rocm6\$" "${run[@]}" --rocm 5 -- "${run[@]}" --rocm 6 -- ./versions libamdhip64.so
expect 0 '^$' bash -c 'diff <("$0" run --rocm 6 -- env | sort) \
  <("$0" run --rocm 5 -- "$0" run --rocm 6 -- env | sort)' "$pitchwise"

# `env`, for a shell and for a CI job.
expect 0 "^$rocm6 $cuda 4 of [0-9]+ .*:/it's a \\\$dir\$" env LD_LIBRARY_PATH="/it's a \$dir" sh -c \
  'eval "$("$0" env --rocm 6 --devices 4)"
   ./versions libamdhip64.so && ./cuda_rpath && ./device describe && echo "$LD_LIBRARY_PATH"' \
  "$pitchwise"
mapfile -t settings < <("$pitchwise" env --plain --rocm 5)
expect 0 "^$rocm5\$" env "${settings[@]}" ./versions libamdhip64.so
expect 0 "^$rocm5\$" env "${settings[@]}" sh -c \
  '"$0" -x c linked.c -DGET_VERSION=hipRuntimeGetVersion -lamdhip64 -o built && ./built' "$compiler"
expect 0 '^$' env "${settings[@]}" sh -c 'test "$(hipconfig -p)" = "$HIP_PATH" &&
  cd "$(hipconfig -R)" && ls lib/libamdhip64.so lib/libhiprtc.so include/hip/hip_runtime_api.h >/dev/null'
expect 2 'knows only' env "${settings[@]}" hipconfig --full

# A program that brings its own copy of the library gets the one that the drop-ins were built with.
mkdir own
compile -shared -fPIC -Wl,-soname,libpitchwise.so.0 -o own/libpitchwise.so.0 - <<'EOF'
const char* pitchwise_last_error(void) { return "its own"; }
EOF
compile -o brings_library - -x none own/libpitchwise.so.0 -Wl,--disable-new-dtags,-rpath,"$work/own" <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
const char* pitchwise_last_error(void);
int main(void) { printf("[%s] %d", pitchwise_last_error(), dlopen("libcuda.so.1", RTLD_NOW) != NULL); }
EOF
expect 0 '^\[its own\]' ./brings_library
expect 0 '^\[\] 1$' "${run[@]}" -- ./brings_library

if (($(nproc) > 1)); then
  expect 0 "^$(grep Cpus_allowed_list /proc/self/status)\$" \
    env OMP_PROC_BIND=true "${run[@]}" -- grep Cpus_allowed_list /proc/self/status
elif ((failures == 0)); then
  echo "skipped: the CPU affinity, which cannot narrow from one CPU"
  exit 77
fi

((failures == 0))
