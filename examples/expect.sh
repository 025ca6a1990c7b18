#!/usr/bin/env bash
# Succeeds if the command does, and prints a line that matches. CTest checks only one or the other.
# Usage: expect.sh PATTERN COMMAND...
output=$("${@:2}" 2>&1)
status=$?
printf '%s\n' "$output"
grep -qE -- "$1" <<<"$output" || {
  echo "error: no line matches '$1'" >&2
  exit 1
}
exit "$status"
