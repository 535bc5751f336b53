# Prometheus for a cluster on this machine. For another, name each router's metrics address under http_sd_configs.
global:
  scrape_interval: 5s
  evaluation_interval: 5s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: tine
    http_sd_configs:
      - url: http://127.0.0.1:7700/discovery
        refresh_interval: 15s
