#!/usr/bin/env bash
# This build gives the golden checksums. `./dev golden` asks the same of other compilers.
exec "$BASH" tests/golden/check.sh "$1"
