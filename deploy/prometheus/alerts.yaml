# Each alert has a test in alerts_test.yaml, and an entry under its name in the runbook of docs/operations.md.
# Routers all report on the same cluster, so their gauges are joined by job: give each cluster a job of its own.
groups:
  - name: tine
    rules:
      - alert: TineSlicesMissing
        expr: max by (job) (tine_cluster_slices_missing) > 0
        for: 30s
        labels: {severity: critical}
        annotations: {summary: "No shard serves {{ $value }} slices, so searches fail."}

      - alert: TineSlicesLost
        expr: max by (job) (tine_cluster_slices_lost) > 0
        labels: {severity: critical}
        annotations: {summary: "{{ $value }} slices have lost files. Reindex the repos that tine verify names."}

      # Prometheus keeps a job's last targets while discovery fails. absent() covers a Prometheus that never had any.
      - alert: TineNoRouter
        expr: |
          (group by (job) (up{role=~"router|shard"}) unless group by (job) (tine_cluster_slices))
            or absent(up{role=~"router|shard"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No router can be scraped."}

      - alert: TineRequestsFailing
        expr: |
          sum by (job) (rate(tine_http_errors_total{problem=~"internal|incomplete|timed-out"}[5m]))
            / sum by (job) (rate(tine_http_requests_total{route!~"healthz|readyz|metrics|discovery"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $value | humanizePercentage }} of requests fail."}

      - alert: TineSlicesUnderReplicated
        expr: max by (job) (tine_cluster_slices_under_replicated) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} slices have too few replicas."}

      # A node that has left the cluster is no longer a target, so this fires only for live members and for tine sync.
      - alert: TineNodeDown
        expr: up{role=~"router|shard|sync"} == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} at {{ $labels.instance }} cannot be scraped."}

      - alert: TineOverloaded
        expr: sum by (job) (rate(tine_fanout_refusals_total[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The cluster is overloaded and is rejecting requests."}

      - alert: TineSearchesSlow
        expr: histogram_quantile(0.95, sum by (job, le) (rate(tine_http_request_duration_seconds_bucket{route="search"}[5m]))) > 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The 95th percentile of search latency is over 1 s."}

      - alert: TineGenerationStuck
        expr: max by (job) (tine_cluster_generation_lag_seconds) > 900
        labels: {severity: warning}
        annotations: {summary: "A committed generation has waited over 15 minutes to be served."}

      - alert: TineStoreUnreadable
        expr: tine_cluster_store_unreadable > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The router at {{ $labels.instance }} cannot read the store."}

      - alert: TineShardProblem
        expr: tine_shard_problem > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The shard at {{ $labels.instance }} cannot read the store or open a slice."}

      - alert: TineDamagedObjects
        expr: increase(tine_shard_damaged_objects_total[1h]) > 0
        labels: {severity: warning}
        annotations: {summary: "The shard at {{ $labels.instance }} found a damaged object."}

      # The timestamp is 0 until a repo's first sync, so "for" must also cover a long first indexing.
      - alert: TineRepoStale
        expr: time() - tine_sync_last_success_timestamp_seconds > 3600
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.repo }} is not being synced."}

      # For a sync that runs as a job, and so is not scraped. TineRepoStale covers a long-running one.
      - alert: TineSyncJobFailing
        expr: max by (job, repo) (tine_repo_sync_failing) > 0 unless on (job) tine_sync_config_valid
        for: 2h
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.repo }} fails to sync."}

      - alert: TineSyncConfigInvalid
        expr: tine_sync_config_valid == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The sync configuration is invalid, so the last valid one is in use."}

      - alert: TineMaintenanceFailing
        expr: |
          sum by (instance) (increase(tine_maintenance_passes_total{outcome="failed"}[2h])) > 0
            and sum by (instance) (increase(tine_maintenance_passes_total{outcome="done"}[2h])) == 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Compaction and garbage collection keep failing at {{ $labels.instance }}, so the store grows."}

      - alert: TineTokenFileStale
        expr: tine_token_file_stale > 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The router at {{ $labels.instance }} cannot load its token file, so revoked tokens still work."}

      # A cluster that never had a history process is not missing one.
      - alert: TineHistoryDown
        expr: |
          max by (job) (tine_memberlist_members{member_role="history"}) == 0
            and max by (job) (max_over_time(tine_memberlist_members{member_role="history"}[1d])) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The history process has left the cluster, so log and blame fail."}

      - alert: TineHistoryFailing
        expr: sum by (job) (rate(tine_history_requests_total{outcome=~"failed|overloaded"}[5m])) / sum by (job) (rate(tine_history_requests_total[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $value | humanizePercentage }} of history requests fail."}

      - alert: TineHistoryUnreadable
        expr: tine_history_repos{state="unreadable"} > 0
        for: 2h
        labels: {severity: warning}
        annotations: {summary: "The history of {{ $value }} repos cannot be read."}
