#!/usr/bin/env bash
# Follows the manual's whole programs, and compiles its fragments, against an installed Pitchwise.
# Usage: follow.sh BUILD_DIR     It needs cargo, and what scripts/test and scripts/vendor-headers fetch.
set -euo pipefail
build=$(realpath "$1") root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix prefix >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$work" -name pitchwise.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*} CPATH=$root/build/vendor/cuda
export PATH=$work/prefix/bin:$root/build/python-env/bin:$PATH PYTHONPATH=$build/python

manual=(python "$root/tests/manual/manual.py")
"${manual[@]}" fragments fragments.cpp "$root/README.md" "$root"/docs/*.md
c++ -std=c++20 -fsyntax-only -Iprefix/include -I"$root/tests/manual" fragments.cpp
echo "  ok: $(grep -c '^void' fragments.cpp) fragments"
for page in start python; do "${manual[@]}" follow "$root/docs/$page.md"; done
