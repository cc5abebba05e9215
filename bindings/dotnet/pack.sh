# Usage: pack.sh VERSION PREFIX OUTPUT [RID=LIBRARY...]
# Writes the NuGet package and the Unity package to OUTPUT. PREFIX is where the engine for this system is installed.
set -euo pipefail
binding=$(dirname -- "${BASH_SOURCE[0]}")
version=$1 prefix=$2 output=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
payload=$work/payload unity=$work/com.rpgrun.engine

fail() {
  echo "pack: $*" >&2
  exit 1
}

# write_meta PATH: Unity ignores a file of a package that has no .meta beside it. Its GUID must outlast an upgrade, so
# it is a hash of the path.
write_meta() {
  printf 'fileFormatVersion: 2\nguid: %s\n' "$(cmake -E md5sum <(echo "rpgrun ${1#"$unity"}") | cut -c 1-32)" >"$1.meta"
}

# plugin_platform GROUP NAME ENABLED [SETTING...]
plugin_platform() {
  printf '  - first:\n      %s: %s\n    second:\n      enabled: %s\n      settings:\n' "$1" "$2" "$3"
  printf '        %s\n' "${@:4}"
}

# add_library RID FILE
add_library() {
  local name group platform cpu editor=1 system=AnyOS
  case $1 in
    linux-x64) name=librpg.so group=Standalone platform=Linux64 cpu=x86_64 system=Linux ;;
    win-x64) name=librpg.dll group=Standalone platform=Win64 cpu=x86_64 system=Windows ;;
    osx) name=librpg.dylib group=Standalone platform=OSXUniversal cpu=AnyCPU system=OSX ;;
    android-arm64) name=librpg.so group=Android platform=Android cpu=ARM64 editor=0 ;;
    linux-arm64) name=librpg.so group='' ;; # Unity has no such player
    *) fail "'$1' is none of linux-x64, linux-arm64, win-x64, osx and android-arm64" ;;
  esac
  [[ -f $2 ]] || fail "there is no library '$2'"
  mkdir -p "$payload/runtimes/$1/native"
  cp "$2" "$payload/runtimes/$1/native/$name"
  [[ -n $group ]] || return 0

  local plugin=$unity/Plugins/$1/$name
  mkdir -p "${plugin%/*}"
  cp "$2" "$plugin"
  write_meta "$plugin"
  {
    printf 'PluginImporter:\n  serializedVersion: 2\n  platformData:\n'
    plugin_platform Any '' 0 'Exclude Editor: 0'
    plugin_platform Editor Editor "$editor" "CPU: $cpu" 'DefaultValueInitialized: true' "OS: $system"
    plugin_platform "$group" "$platform" 1 "CPU: $cpu"
  } >>"$plugin.meta"
}

case $(uname -sm) in
  'Linux x86_64') add_library linux-x64 "$prefix/lib/librpg.so" ;;
  'Linux aarch64') add_library linux-arm64 "$prefix/lib/librpg.so" ;;
  Darwin*) add_library osx "$prefix/lib/librpg.dylib" ;;
  *) fail "packing needs Linux or macOS" ;;
esac
for library in "${@:4}"; do add_library "${library%%=*}" "${library#*=}"; done

mkdir -p "$unity"
cp -R "$prefix/share/doc/rpg/notices" "$payload"
cp -R "$prefix/share/doc/rpg/notices" "$unity/Notices"
cp -R "$binding/src" "$unity/Runtime"
cp "$binding"/unity/{RpgRun.asmdef,csc.rsp} "$unity/Runtime"
sed "s/@VERSION@/$version/" "$binding/unity/package.json.in" >"$unity/package.json"
find "$unity" -mindepth 1 ! -name '*.meta' | while IFS= read -r path; do
  [[ -f $path.meta ]] || write_meta "$path"
  [[ ! -d $path ]] || echo 'folderAsset: yes' >>"$path.meta"
done

dotnet pack "$binding/RpgRun.csproj" --verbosity quiet --artifacts-path "$work/artifacts" --output "$work" \
  -p:Version="$version" -p:Payload="$payload" >"$work/log" || fail "$(<"$work/log")"

mkdir -p "$output"
rm -rf "$output/com.rpgrun.engine"
mv "$unity" "$work"/*.nupkg "$output"
