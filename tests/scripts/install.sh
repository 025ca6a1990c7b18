#!/usr/bin/env bash
# Installs, moves the prefix, and uses it by CMake and by pkg-config.
# Usage: install.sh SOURCE_DIR BUILD_DIR COMPILER
set -euo pipefail
source_dir=$1 build_dir=$2 compiler=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$build_dir" --prefix "$work/first"
prefix=$work/moved
mv "$work/first" "$prefix"
if grep -rIl -e "$source_dir" -e "$work/first" "$prefix"; then
  echo "these installed files name the place where they were built or installed" >&2
  exit 1
fi
"$prefix/bin/pitchwise" info
"$prefix/bin/pitchwise" bench --quick --cached --width 64
if ldd "$prefix/bin/pitchwise" | grep -E 'lib[gi]?omp'; then
  echo "the command links OpenMP, which only the benchmark needs" >&2
  exit 1
fi
mv "$prefix/bin/pitchwise-bench" "$work"
status=0
"$prefix/bin/pitchwise" bench 2>"$work/error" || status=$?
if ((status != 1)) || ! grep "bin/pitchwise-bench, which is missing" "$work/error"; then
  echo "without its program, \`pitchwise bench\` gave status $status and: $(<"$work/error")" >&2
  exit 1
fi

cp -r "$source_dir/examples" "$work/examples"
cmake -S "$work/examples" -B "$work/build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_CXX_COMPILER="$compiler"
cmake --build "$work/build"
ctest --test-dir "$work/build" --output-on-failure --no-tests=error

PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name pitchwise.pc)")
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir pitchwise)
read -ra flags <<<"$(pkg-config --cflags --libs pitchwise)"
"$compiler" -std=c++20 "$work/examples/descriptors.cpp" "${flags[@]}" -o "$work/descriptors"
LD_LIBRARY_PATH=$libdir "$work/descriptors"

# The engine's insides are exported too, for the drop-ins, but under a tag of their own.
nm -DC --defined-only "$libdir/libpitchwise.so" | grep -vE '@PITCHWISE_PRIVATE$| A PITCHWISE_' >"$work/public"
if grep -vE ' (typeinfo (name )?for |vtable for )?pitchwise::[A-Za-z_]+(\(|\[|@|::)| pitchwise_(cu|last_error)' "$work/public" ||
  grep -E '^\S+ \S pitchwise::(base|plan|cpu|ptx|runtime|soft|gpu|check|rules|platform|api|gpu_api|abi)::' "$work/public"; then
  echo "the library exports these names, which are not public" >&2
  exit 1
fi

if nm -D --defined-only "$libdir"/pitchwise/*.so* | grep -E ' _ZNK?9pitchwise7runtime'; then
  echo "a drop-in has its own copy of these parts of the engine" >&2
  exit 1
fi
