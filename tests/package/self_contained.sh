#!/usr/bin/env bash
# self_contained.sh LIBRARY READELF: the shared library needs the C library alone, and shows no symbol
# of what is linked into it.
set -euo pipefail
needed=$("$2" --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
exported=$("$2" --dyn-syms --wide "$1" | awk '$5 ~ /GLOBAL|WEAK/ && $7 != "UND" { print $8 }')
grep -qx rpg_version <<<"$exported"
grep -q '^libc\.' <<<"$needed"
! { grep -vE '^(libc|libm|libdl|libpthread|ld-linux.*)\.so' <<<"$needed" || grep -v '^rpg_' <<<"$exported"; }
