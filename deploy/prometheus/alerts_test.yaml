# For promtool test rules. Each alert is silent at one time and fires at another; samples are a minute apart.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: TineSlicesMissing
    interval: 1m
    input_series:
      - {series: 'tine_cluster_slices_missing{job="tine",instance="a"}', values: 0 3 0 3x5}
      - {series: 'tine_cluster_slices_missing{job="tine",instance="b"}', values: 0 0 0 2x5}
    alert_rule_test:
      - {alertname: TineSlicesMissing, eval_time: 1m}
      - alertname: TineSlicesMissing
        eval_time: 4m
        exp_alerts:
          - exp_labels: {job: tine, severity: critical}
            exp_annotations: {summary: "No shard serves 3 slices, so searches fail."}

  - name: TineSlicesLost
    interval: 1m
    input_series:
      - {series: 'tine_cluster_slices_lost{job="tine"}', values: 0 2}
    alert_rule_test:
      - {alertname: TineSlicesLost, eval_time: 0m}
      - alertname: TineSlicesLost
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: tine, severity: critical}
            exp_annotations: {summary: "2 slices have lost files. Reindex the repos that tine verify names."}

  - name: TineNoRouter
    interval: 1m
    input_series:
      - {series: 'tine_cluster_slices{job="tine",instance="a"}', values: 32 stale}
      - {series: 'tine_cluster_slices{job="tine",instance="b"}', values: 32x5 stale}
      - {series: 'up{job="tine",role="shard"}', values: 1x10 stale}
      - {series: 'tine_cluster_slices{job="other"}', values: 32x10 stale}
      - {series: 'up{job="other",role="router"}', values: 1x10 stale}
    alert_rule_test:
      - {alertname: TineNoRouter, eval_time: 7m}
      - alertname: TineNoRouter
        eval_time: 8m
        exp_alerts:
          - exp_labels: {job: tine, severity: critical}
            exp_annotations: {summary: "No router can be scraped."}
      - alertname: TineNoRouter
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No router can be scraped."}

  - name: TineRequestsFailing
    interval: 1m
    input_series:
      - {series: 'tine_http_requests_total{job="tine",route="search"}', values: 0+600x30}
      - {series: 'tine_http_requests_total{job="tine",route="readyz"}', values: 0+6000x30}
      - {series: 'tine_http_errors_total{job="tine",route="search",problem="bad-query"}', values: 0+300x30}
      - {series: 'tine_http_errors_total{job="tine",route="search",problem="incomplete"}', values: 0x15 60+60x14}
    alert_rule_test:
      - {alertname: TineRequestsFailing, eval_time: 15m}
      - alertname: TineRequestsFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: tine, severity: critical}
            exp_annotations: {summary: "10% of requests fail."}

  - name: TineSlicesUnderReplicated
    interval: 1m
    input_series:
      - {series: 'tine_cluster_slices_under_replicated{job="tine"}', values: 21x15}
    alert_rule_test:
      - {alertname: TineSlicesUnderReplicated, eval_time: 9m}
      - alertname: TineSlicesUnderReplicated
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: tine, severity: warning}
            exp_annotations: {summary: "21 slices have too few replicas."}

  - name: TineNodeDown
    interval: 1m
    input_series:
      - {series: 'up{role="shard",instance="a"}', values: 0x10}
      - {series: 'up{role="shard",instance="b"}', values: 1x10}
      - {series: 'up{instance="other"}', values: 0x10}
    alert_rule_test:
      - {alertname: TineNodeDown, eval_time: 4m}
      - alertname: TineNodeDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {role: shard, instance: a, severity: warning}
            exp_annotations: {summary: "The shard at a cannot be scraped."}

  - name: TineOverloaded
    interval: 1m
    input_series:
      - {series: 'tine_fanout_refusals_total{job="tine"}', values: 0+1x15 75+60x15}
    alert_rule_test:
      - {alertname: TineOverloaded, eval_time: 15m}
      - alertname: TineOverloaded
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: tine, severity: warning}
            exp_annotations: {summary: "The cluster is overloaded and is rejecting requests."}

  - name: TineSearchesSlow
    interval: 1m
    input_series:
      - {series: 'tine_http_request_duration_seconds_bucket{job="tine",route="search",le="1"}', values: 0+100x20 2050+50x24}
      - {series: 'tine_http_request_duration_seconds_bucket{job="tine",route="search",le="2.5"}', values: 0+100x45}
      - {series: 'tine_http_request_duration_seconds_bucket{job="tine",route="search",le="+Inf"}', values: 0+100x45}
    alert_rule_test:
      - {alertname: TineSearchesSlow, eval_time: 20m}
      - alertname: TineSearchesSlow
        eval_time: 45m
        exp_alerts:
          - exp_labels: {job: tine, severity: warning}
            exp_annotations: {summary: "The 95th percentile of search latency is over 1 s."}

  - name: TineGenerationStuck
    interval: 1m
    input_series:
      - {series: 'tine_cluster_generation_lag_seconds{job="tine"}', values: 0+60x20}
    alert_rule_test:
      - {alertname: TineGenerationStuck, eval_time: 15m}
      - alertname: TineGenerationStuck
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: tine, severity: warning}
            exp_annotations: {summary: "A committed generation has waited over 15 minutes to be served."}

  - name: TineStoreUnreadable
    interval: 1m
    input_series:
      - {series: 'tine_cluster_store_unreadable{instance="a"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: TineStoreUnreadable, eval_time: 10m}
      - alertname: TineStoreUnreadable
        eval_time: 11m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "The router at a cannot read the store."}

  - name: TineShardProblem
    interval: 1m
    input_series:
      - {series: 'tine_shard_problem{instance="a"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: TineShardProblem, eval_time: 10m}
      - alertname: TineShardProblem
        eval_time: 11m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "The shard at a cannot read the store or open a slice."}

  - name: TineDamagedObjects
    interval: 1m
    input_series:
      - {series: 'tine_shard_damaged_objects_total{instance="a"}', values: 0x5 1x70}
    alert_rule_test:
      - {alertname: TineDamagedObjects, eval_time: 70m}
      - alertname: TineDamagedObjects
        eval_time: 7m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "The shard at a found a damaged object."}

  - name: TineRepoStale
    interval: 1m
    input_series:
      - {series: 'tine_sync_last_success_timestamp_seconds{repo="vendor"}', values: 0x130}
      - {series: 'tine_sync_last_success_timestamp_seconds{repo="upstream"}', values: 0+60x130}
    alert_rule_test:
      - {alertname: TineRepoStale, eval_time: 110m}
      - alertname: TineRepoStale
        eval_time: 125m
        exp_alerts:
          - exp_labels: {repo: vendor, severity: warning}
            exp_annotations: {summary: "vendor is not being synced."}

  - name: TineSyncJobFailing
    interval: 1m
    input_series:
      - {series: 'tine_repo_sync_failing{job="tine",instance="a",repo="vendor"}', values: 1x130}
      - {series: 'tine_repo_sync_failing{job="tine",instance="b",repo="vendor"}', values: 1x130}
      - {series: 'tine_repo_sync_failing{job="other",repo="vendor"}', values: 1x130}
      - {series: 'tine_sync_config_valid{job="other"}', values: 1x130}
    alert_rule_test:
      - {alertname: TineSyncJobFailing, eval_time: 110m}
      - alertname: TineSyncJobFailing
        eval_time: 125m
        exp_alerts:
          - exp_labels: {job: tine, repo: vendor, severity: warning}
            exp_annotations: {summary: "vendor fails to sync."}

  - name: TineSyncConfigInvalid
    interval: 1m
    input_series:
      - {series: 'tine_sync_config_valid{instance="a"}', values: 1x5 0x10}
    alert_rule_test:
      - {alertname: TineSyncConfigInvalid, eval_time: 10m}
      - alertname: TineSyncConfigInvalid
        eval_time: 11m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "The sync configuration is invalid, so the last valid one is in use."}

  - name: TineTokenFileStale
    interval: 1m
    input_series:
      - {series: 'tine_token_file_stale{instance="a"}', values: 0x5 1x10}
    alert_rule_test:
      - {alertname: TineTokenFileStale, eval_time: 6m}
      - alertname: TineTokenFileStale
        eval_time: 7m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: "The router at a cannot load its token file, so revoked tokens still work."}

  - name: TineHistoryDown
    interval: 1m
    input_series:
      - {series: 'tine_memberlist_members{job="tine",member_role="history"}', values: 1x4 0x10}
      - {series: 'tine_memberlist_members{job="never",member_role="history"}', values: 0x15}
    alert_rule_test:
      - {alertname: TineHistoryDown, eval_time: 9m}
      - alertname: TineHistoryDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: tine, severity: warning}
            exp_annotations: {summary: "The history process has left the cluster, so log and blame fail."}

  - name: TineHistoryFailing
    interval: 1m
    input_series:
      - {series: 'tine_history_requests_total{job="tine",outcome="refused"}', values: 0+30x40}
      - {series: 'tine_history_requests_total{job="tine",outcome="failed"}', values: 0x14 0+10x25}
    alert_rule_test:
      - {alertname: TineHistoryFailing, eval_time: 20m}
      - alertname: TineHistoryFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: {job: tine, severity: warning}
            exp_annotations: {summary: "25% of history requests fail."}

  - name: TineHistoryUnreadable
    interval: 1m
    input_series:
      - {series: 'tine_history_repos{instance="a",state="unreadable"}', values: 0x4 2x130}
      - {series: 'tine_history_repos{instance="a",state="readable"}', values: 9x135}
    alert_rule_test:
      - {alertname: TineHistoryUnreadable, eval_time: 120m}
      - alertname: TineHistoryUnreadable
        eval_time: 126m
        exp_alerts:
          - exp_labels: {instance: a, state: unreadable, severity: warning}
            exp_annotations: {summary: "The history of 2 repos cannot be read."}

  - name: TineMaintenanceFailing
    interval: 1m
    input_series:
      - {series: 'tine_maintenance_passes_total{instance="a",outcome="done"}', values: 0+1x29 30x200}
      - {series: 'tine_maintenance_passes_total{instance="a",outcome="failed"}', values: 0+1x230}
    alert_rule_test:
      - {alertname: TineMaintenanceFailing, eval_time: 140m}
      - alertname: TineMaintenanceFailing
        eval_time: 190m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "Compaction and garbage collection keep failing at a, so the store grows."}
