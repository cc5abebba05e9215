## format [PATH...]     lay out C files with clang-format
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need clang-format:clang-format
select_files "$@"
on_files '\.[ch]$' clang-format -i
