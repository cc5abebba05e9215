## dotnet pack [RID=LIBRARY...]
##                      write the NuGet package and the Unity package to build/dotnet, with this
##                      system's engine and those given, as in win-x64=build/windows/librpg.dll
## dotnet test [NPM_TARBALL]
##                      lint the C#, then test its packages on .NET and on Mono; with the tarball
##                      of `./dev js`, also that C# and JavaScript read each other's saves
## dotnet generate      write bindings/dotnet/src/Native from the headers
## dotnet format        lay out the C#
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

binding=$root/bindings/dotnet
version=$(sed -n 's/^project(rpg VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")

# No telemetry, no look for updates, and no build server that outlives the command.
export DOTNET_CLI_TELEMETRY_OPTOUT=true DOTNET_NOLOGO=true DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=true NuGetAudit=false
export DOTNET_CLI_DO_NOT_USE_MSBUILD_SERVER=true MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
export DOTNET_CLI_HOME=$root/build/tools/dotnet-home

# need_dotnet [MAJOR]: Debian has no .NET SDK, so it comes from conda-forge unless the PATH has one.
# SDK 8 brings the reference assemblies of .NET Standard 2.1, which later ones download.
need_dotnet() {
  local prefix=$root/build/tools/dotnet
  if have dotnet && [[ $(dotnet --version) == "${1-}"* ]]; then return; fi
  if [[ ! -x $prefix/lib/dotnet/dotnet ]]; then
    have micromamba || fail "please install the .NET SDK 8, or micromamba to fetch it"
    say "installing the .NET SDK in build/tools"
    quietly micromamba create -y -p "$prefix" -c conda-forge dotnet-sdk=8
  fi
  export DOTNET_ROOT=$prefix/lib/dotnet PATH=$prefix/lib/dotnet:$PATH
}

# Debian has Mono's netstandard.dll only in mono-devel, which would install 148 packages.
need_mono() {
  local folder=$root/build/tools/mono
  need mono-runtime libmono-system-core4.0-cil
  if [[ ! -f $folder/netstandard.dll ]]; then
    mkdir -p "$folder"
    (cd "$folder" && quietly apt-get -o APT::Sandbox::User="$(id -un)" download mono-devel)
    dpkg-deb --fsys-tarfile "$folder"/mono-devel_*.deb |
      tar -x -C "$folder" --strip-components 6 ./usr/lib/mono/4.5/Facades/netstandard.dll
    rm "$folder"/mono-devel_*.deb
  fi
  export MONO_PATH=$folder
}

# generate FOLDER
generate() {
  need lua5.4:lua5.4
  lua5.4 "$binding/generate.lua" "$version" "$1" "$root"/{engine,bindings/runtime}/include
}

# format [OPTION...]
format() {
  local folder
  for folder in "$binding" "$root/tests/dotnet"; do dotnet format whitespace "$folder" --folder "$@" || return; done
}

pack() {
  local output=$root/build/dotnet
  need "${build_packages[@]}"
  quietly cmake -S "$root" -B "$output-engine" -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    -DRPG_SELF_CONTAINED=ON -DRPG_BUILD_PROGRAM=OFF -DRPG_BUILD_MODULE=OFF -DCMAKE_INSTALL_LIBDIR=lib ||
    fail "CMake cannot set up the engine's build.$(package_hint)"
  build dotnet-engine
  quietly cmake --install "$output-engine" --strip --prefix "$output-engine/installed"
  "$BASH" "$binding/pack.sh" "$version" "$output-engine/installed" "$output" "$@"
  say "wrote build/dotnet/RpgRun.$version.nupkg, and the Unity package build/dotnet/com.rpgrun.engine"
}

# test_packages_alone [NPM_TARBALL]: the packages are made by a copy of the checkout, which is gone
# before they are tested.
test_packages_alone() {
  [[ $# -eq 0 || -f $1 ]] || fail "there is no tarball '$1': ./dev js pack makes it"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir "$scratch"/{generated,checkout}

  generate "$scratch/generated"
  diff -ru --exclude Library.cs "$binding/src/Native" "$scratch/generated" >&2 ||
    fail "the raw layer does not match the headers: run ./dev dotnet generate"
  format --verify-no-changes || fail "the C# is not laid out: run ./dev dotnet format"

  need clang:clang
  need_mono
  build_rpgrun
  tar -c -C "$root" --exclude .git --exclude build --exclude node_modules . | tar -x -C "$scratch/checkout"
  export TreatWarningsAsErrors=true DOTNET_CLI_HOME=$scratch/home
  "$scratch/checkout/dev" dotnet pack
  mv "$scratch/checkout/build/dotnet" "$scratch/packages"
  rm -rf "$scratch/checkout"
  "$BASH" "$root/tests/dotnet/test.sh" "$scratch/packages" "$root/build/release/rpgrun" "$@"
}

case ${1-} in
pack)
  need_dotnet
  pack "${@:2}"
  ;;
test)
  need_dotnet 8.
  test_packages_alone "${@:2}"
  ;;
generate)
  rm -f "$binding"/src/Native/*.g.cs
  generate "$binding/src/Native"
  ;;
format)
  need_dotnet
  format
  ;;
*) fail "dotnet takes pack, test, generate or format" ;;
esac
