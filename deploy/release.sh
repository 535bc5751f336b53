#!/usr/bin/env bash
# Builds the release archives for Linux and macOS, with their checksums.
#
#   deploy/release.sh [DIR]      by default dist
#
#   PLATFORMS   which to build, such as "linux/amd64 darwin/arm64"; by default all four
#
# The version is the one that Go stamps: the commit's tag, or else a pseudo-version.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/dist}"
out=$(cd "${1:-$root/dist}" && pwd)
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
cd "$root"

# licenses prints the licence of each module in the binary, which must be distributed with it.
# Go's own licence is the same as that of golang.org/x.
licenses() {
  local module dir files
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/tine | sort -u |
    while read -r module dir; do
      if ! files=$(find "$dir" -maxdepth 1 -type f | grep -Ei '/((un)?licen[cs]e|copying|notice|patents)[^/]*$' | sort); then
        echo "$module has no licence file in $dir" >&2
        exit 1
      fi
      printf '\n======== %s\n\n' "$module"
      tr '\n' '\0' <<<"$files" | xargs -0 cat
    done
}

export CGO_ENABLED=0
archives=()
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
  export GOOS=${platform%/*} GOARCH=${platform#*/}
  go build -buildvcs=true -trimpath -ldflags='-s -w' -o "$staging/tine" ./cmd/tine
  version=$(go version -m "$staging/tine" | awk '$1 == "mod" { gsub(/[()]/, "", $3); print $3 }')
  name=tine_${version}_${platform/\//_}
  licenses >"$staging/THIRD_PARTY_LICENSES"
  # Unlike tar, git records nothing of who built the archive or when.
  git -c tar.umask=022 archive --output "$out/$name.tar.gz" --prefix "$name/" --add-file "$staging/tine" \
    --add-file "$staging/THIRD_PARTY_LICENSES" HEAD LICENSE README.md docs deploy ':!*.go' ':!deploy/release.sh'
  archives+=("$name.tar.gz")
done
cd "$out"
shasum -a 256 "${archives[@]}" | tee SHA256SUMS
