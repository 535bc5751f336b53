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

archives=()
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build -buildvcs=true -trimpath -ldflags='-s -w' -o "$staging/tine" ./cmd/tine
  version=$(go version -m "$staging/tine" | awk '$1 == "mod" { gsub(/[()]/, "", $3); print $3 }')
  name=tine_${version}_${platform/\//_}
  mkdir "$staging/$name"
  mv "$staging/tine" "$staging/$name/"
  git archive HEAD LICENSE README.md docs deploy | tar -x -C "$staging/$name" --exclude '*.go'
  tar -c -z -f "$out/$name.tar.gz" -C "$staging" "$name"
  archives+=("$name.tar.gz")
done
cd "$out"
shasum -a 256 "${archives[@]}" | tee SHA256SUMS
