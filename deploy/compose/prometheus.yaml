global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [../prometheus/alerts.yaml]
scrape_configs:
  - job_name: tine
    http_sd_configs:
      - url: http://router:7702/discovery
        refresh_interval: 15s
    # Discovery does not list tine sync, so that it is still a target when it is down.
    static_configs:
      - targets: ["sync:7702"]
        labels: {role: sync}
