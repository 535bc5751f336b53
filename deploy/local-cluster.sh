#!/usr/bin/env bash
# Runs three shards, a router and Prometheus on loopback until it is interrupted.
#
#   deploy/local-cluster.sh [SOURCE...]
#
# Any sources are indexed first. The store is tine's usual one, or $TINE_STORE.
#   TINE   the binary: by default that of the unpacked release, or one built from the checkout
#   PORT   the router's port, 7700 by default; the eight after it are used too
set -euo pipefail

deploy=$(cd "$(dirname "$0")" && pwd)
port=${PORT:-7700}
for program in curl prometheus; do
  if ! command -v "$program" >/dev/null; then
    echo "$program is not on PATH" >&2
    exit 1
  fi
done
# Another server, such as tine serve, would answer the probes in place of ours.
for ((p = port; p <= port + 8; p++)); do
  if (: <"/dev/tcp/127.0.0.1/$p") 2>/dev/null; then
    echo "127.0.0.1:$p: address already in use; set PORT to move the cluster" >&2
    exit 1
  fi
done
dir=$(mktemp -d)

stop() {
  local pid
  for pid in $(jobs -pr); do
    kill "$pid" 2>/dev/null || true
  done
  wait
  rm -rf "$dir"
}
trap stop EXIT
trap 'exit 0' INT TERM

# start NAME PORT COMMAND... runs a server, and waits until it says that it is ready.
start() {
  local name=$1 url=http://127.0.0.1:$2 ready=readyz
  shift 2
  [[ $name != prometheus ]] || ready=-/ready
  "$@" >"$dir/$name.log" 2>&1 &
  until sleep 0.2 && curl --silent --fail --max-time 2 --noproxy '*' --output /dev/null "$url/$ready"; do
    kill -0 $! 2>/dev/null || break
  done
  if ! kill -0 $! 2>/dev/null; then
    echo "$name did not start:" >&2
    cat "$dir/$name.log" >&2
    exit 1
  fi
  printf '%-10s  %s  pid %s\n' "$name" "$url" $!
}

tine=${TINE:-$deploy/../tine}
if [[ -z ${TINE:-} && -f $deploy/../go.mod ]]; then
  tine=$dir/tine
  go build -C "$deploy/.." -o "$tine" ./cmd/tine
fi
(($# == 0)) || "$tine" index "$@"

seeds=127.0.0.1:$((port + 5)),127.0.0.1:$((port + 6)),127.0.0.1:$((port + 7))
for i in 1 2 3; do
  # All stop together, so there is no point in waiting for a handover.
  start "shard-$i" $((port + i)) "$tine" shard --name "shard-$i" --data "$dir/shard-$i" --drain-timeout 1s \
    --listen "127.0.0.1:$((port + i))" --gossip "127.0.0.1:$((port + 4 + i))" --join "$seeds"
done
start router "$port" "$tine" router --name router --listen "127.0.0.1:$port" \
  --gossip "127.0.0.1:$((port + 4))" --join "$seeds"

cp "$deploy/prometheus/alerts.yaml" "$dir/"
sed "s/127.0.0.1:7700/127.0.0.1:$port/" "$deploy/prometheus/prometheus.yaml" >"$dir/prometheus.yaml"
start prometheus $((port + 8)) prometheus --config.file "$dir/prometheus.yaml" --storage.tsdb.path "$dir/prometheus" \
  --web.listen-address "127.0.0.1:$((port + 8))"

echo "Logs are in $dir. Ctrl-C stops everything."
wait
