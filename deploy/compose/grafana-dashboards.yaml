apiVersion: 1
providers:
  - {name: tine, type: file, options: {path: /etc/grafana/dashboards}}
