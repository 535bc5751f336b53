global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [../prometheus/alerts.yaml]
scrape_configs:
  - job_name: tine
    http_sd_configs:
      - url: http://router:7702/discovery
        refresh_interval: 15s
    # tine sync is not a cluster member, so discovery does not list it.
    static_configs:
      - targets: ["sync:7702"]
        labels: {role: sync}
