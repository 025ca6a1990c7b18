#!/usr/bin/env bash
# NVIDIA's assembler keeps all of our kernels in registers, as clang compiles them and as nvcc does;
# they have no division, and the oldest driver that we support can load them.
# Usage: assemble.sh TOOLKIT PTX SOURCE
set -euo pipefail
toolkit=$1 shipped=$2 source=$3
for needed in "$toolkit/bin/ptxas" "$shipped"; do
  [[ -e $needed ]] && continue
  echo "skipped: $needed is missing; scripts/vendor-headers fetches nvcc, and the build needs clang"
  exit 77
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$toolkit/bin/nvcc" -std=c++17 -arch=compute_75 -Werror all-warnings -ptx "$source" -o "$work/nvcc.ptx"
cmake -DNVCC="$toolkit/bin/nvcc" -DPTX="$work/nvcc.ptx" -P "$(dirname "$source")/../OldestPtx.cmake"
for ptx in "$shipped" "$work/nvcc.ptx"; do
  if ! grep -qE '^\.version ([67]\.[0-9]|8\.[0-7])$' "$ptx"; then
    echo "FAILED: a driver for CUDA 12.8 cannot load $(grep '^\.version' "$ptx") of $ptx" >&2
    exit 1
  fi
  if grep -E '^\s*(div|rem)\.' "$ptx"; then
    echo "FAILED: $ptx divides" >&2
    exit 1
  fi
  kernels=$(grep -c '\.entry ' "$ptx")
  for gpu in sm_80 sm_90; do
    "$toolkit/bin/ptxas" --verbose --gpu-name $gpu "$ptx" -o "$work/cubin" 2>&1 | tee "$work/log"
    clean=$(grep -c ' 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads' "$work/log") || true
    if ((clean != kernels)); then
      echo "FAILED: for $gpu, $((kernels - clean)) of the kernels in $ptx spill or have a stack" >&2
      exit 1
    fi
  done
done
