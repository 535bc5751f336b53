#!/usr/bin/env bash
# Lays out the benchmark corpus from Debian 12's LLVM source packages.
#
#   bench/corpus.sh DIR [VERSION...]      by default 13 14 15 16 19
#
# DIR/llvm-VERSION is the release, with some of TableGen's output under gen/.
# DIR/debian-VERSION is that tree with Debian's patches. The two share their unchanged
# files as hard links, so edit neither. Trees that are there already are left alone.
# DIR/.cache/patches-VERSION has the patches themselves.
#
# It needs apt, patch, xz, and for each version llvm-tblgen-VERSION, which is in the
# package llvm-VERSION. It installs nothing and needs no root.
set -euo pipefail

if (($# == 0)); then
  echo "usage: bench/corpus.sh DIR [VERSION...]" >&2
  exit 2
fi
mkdir -p "$1"
corpus=$(cd "$1" && pwd)
shift
(($# > 0)) || set -- 13 14 15 16 19
staging=$corpus/.staging

# Each is a target, the table to write, TableGen's backend for it, and the file to start from.
tables=(
  "AMDGPU GlobalISel global-isel AMDGPUGISel.td"
  "Hexagon DAGISel dag-isel Hexagon.td"
  "Hexagon RegisterInfo register-info Hexagon.td"
  "NVPTX DAGISel dag-isel NVPTX.td"
  "NVPTX InstrInfo instr-info NVPTX.td"
  "X86 CallingConv callingconv X86.td"
  "X86 DAGISel dag-isel X86.td"
  "X86 FastISel fast-isel X86.td"
  "X86 InstrInfo instr-info X86.td"
  "X86 RegisterInfo register-info X86.td"
)

# Downloads a version's source package into the current directory, from the system's own mirrors.
fetch() {
  mkdir -p apt/lists/partial apt/sources
  # shellcheck disable=SC2016 # The format is apt's.
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
    sort -u >apt/sources.list
  cat >apt/settings <<END
Dir::Etc::SourceList "$PWD/apt/sources.list";
Dir::Etc::SourceParts "$PWD/apt/sources";
Dir::State::Lists "$PWD/apt/lists";
Dir::Cache "$PWD/apt";
END
  apt-get -qq -c apt/settings update
  apt-get -qq -c apt/settings source --download-only "llvm-toolchain-$1"
}

unpack_release() {
  local row target table backend start
  mkdir release
  tar -x --strip-components=1 -C release -f llvm-toolchain-*.orig.tar.xz
  for row in "${tables[@]}"; do
    read -r target table backend start <<<"$row"
    mkdir -p "release/gen/lib/Target/$target"
    env -C release/llvm "llvm-tblgen-$1" "-gen-$backend" -I include -I "lib/Target/$target" -I lib/Target \
      -o "../gen/lib/Target/$target/${target}Gen$table.inc" "lib/Target/$target/$start"
  done
  mv release "$corpus/llvm-$1"
}

patch_release() {
  tar -x -f llvm-toolchain-*.debian.tar.xz debian/patches
  cp --archive --link "$corpus/llvm-$1" fork
  awk '$1 != "" && $1 !~ /^#/ { print $1 }' debian/patches/series | while read -r name; do
    patch --directory=fork --strip=1 --silent --force --no-backup-if-mismatch <"debian/patches/$name"
  done
  mkdir -p "$corpus/.cache"
  rm -rf "$corpus/.cache/patches-$1"
  mv debian/patches "$corpus/.cache/patches-$1"
  mv fork "$corpus/debian-$1"
}

for version; do
  if [[ ! -d $corpus/llvm-$version ]] && ! command -v "llvm-tblgen-$version" >/dev/null; then
    echo "llvm-tblgen-$version is missing: install the package llvm-$version" >&2
    exit 1
  fi
done
for version; do
  [[ -d $corpus/llvm-$version && -d $corpus/debian-$version ]] && continue
  echo "laying out llvm-$version and debian-$version"
  rm -rf "$staging"
  mkdir "$staging"
  cd "$staging"
  fetch "$version"
  [[ -d $corpus/llvm-$version ]] || unpack_release "$version"
  [[ -d $corpus/debian-$version ]] || patch_release "$version"
  cd "$corpus"
  rm -rf "$staging"
done
