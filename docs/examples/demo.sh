#!/bin/sh
# Builds Flicker, sets a scratch project up and installs the example skill there, with a scratch home.
# $FLICKER skips the build.
set -eu
examples=$(cd "$(dirname "$0")" && pwd)
if [ -z "${FLICKER:-}" ]; then
  (cd "$examples/../.." && cargo build --locked)
  FLICKER=$(cd "$examples/../.." && cd "${CARGO_TARGET_DIR:-target}" && pwd)/debug/flicker
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home" "$scratch/project"
cd "$scratch/project"
git init --quiet
flicker() { echo "\$ flicker $*"; env -i HOME="$scratch/home" PATH="$PATH" "$FLICKER" "$@"; }
printf '# Demo\n\n## Testing\n\nRun the tests before you commit.\n' >AGENTS.md
flicker init
flicker harness install skill "$examples/release-notes"
flicker harness list
flicker sync --check
