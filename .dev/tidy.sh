# Usage: tidy.sh BUILD_FOLDER FILE
# Runs clang-tidy on a file, unless it has passed with the same text, headers, flags and settings.
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
folder=$1
file=$2

# Prints all that the verdict depends on. It fails for a file that the build does not compile.
inputs() {
  local command
  command=$(jq -er --arg file "$root/$file" \
    'first(.[] | select(.file == $file)).command | sub(" -o [^ ]+"; "")' \
    "$folder/compile_commands.json") || return
  echo "$command"
  clang-tidy --version
  clang-tidy -p "$folder" --dump-config "$file"
  eval "$command -MM -MT inputs" | sed 's/^inputs://; s/\\$//' | xargs cat
}

stamp=$folder/passed/$file
hash=$(inputs 2>/dev/null | cmake -E sha256sum /dev/stdin) || hash=''
if [[ -n $hash && -f $stamp && $(<"$stamp") == "$hash" ]]; then
  exit
fi

quietly clang-tidy -p "$folder" --quiet "$file"
mkdir -p "$(dirname -- "$stamp")"
echo "$hash" >"$stamp"
