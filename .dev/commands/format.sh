## format [PATH...]     lay out C with clang-format, and JavaScript with Prettier
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need clang-format:clang-format
select_files "$@"
on_files '\.[ch]$' clang-format -i
on_files '\.js$' format_javascript --write
