# A whole cluster on one machine: an S3 server, sync, three shards, a router, Prometheus and Grafana.
# Its ports are published on loopback only. docs/operations.md says how to start it.
name: tine

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: tine
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it to a random text}

x-tine: &tine
  image: tine
  build: {context: ../.., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 40s
  environment:
    <<: *s3-keys
    AWS_ENDPOINT_URL: http://s3:8333
    TINE_STORE: s3://tine/store
  depends_on:
    bucket: {condition: service_completed_successfully}

services:
  s3:
    image: &seaweedfs chrislusf/seaweedfs:4.18
    command: [server, -s3, -dir=/data, -ip=s3, -ip.bind=0.0.0.0, -master.volumeSizeLimitMB=1024, -volume.max=0, -master.telemetry=false]
    restart: unless-stopped
    environment: *s3-keys
    volumes: [s3:/data]
    healthcheck:
      test: [CMD, wget, -qO-, "http://127.0.0.1:8333/healthz"]
      interval: 2s
      retries: 60

  bucket:
    image: *seaweedfs
    entrypoint: [sh, -c, "echo 's3.bucket.list' | weed shell -master s3:9333 | grep -qw tine || echo 's3.bucket.create -name tine' | weed shell -master s3:9333"]
    depends_on:
      s3: {condition: service_healthy}

  sync:
    <<: *tine
    command: [sync, --config=/etc/tine/tine.yaml, --interval=5m, --metrics-listen=:7702, --history-listen=:7701, --gossip=:7946, --join=shard:7946, --secret-file=/run/secrets/cluster]
    # For private repos, also mount a directory with a key and known_hosts at /var/lib/tine/.ssh, readable by user 7700.
    volumes: [./tine.yaml:/etc/tine/tine.yaml:ro, sync:/var/lib/tine]
    secrets: [cluster]

  shard:
    <<: *tine
    command: [shard, --data=/var/lib/tine/slices, --listen=:7701, --metrics-listen=:7702, --gossip=:7946, --join=shard:7946, --secret-file=/run/secrets/cluster]
    deploy: {replicas: 3}
    volumes: [/var/lib/tine]
    secrets: [cluster]

  router:
    <<: *tine
    # Without --allow-host, any web page could read the code by DNS rebinding. Prometheus calls this service "router".
    command: [router, --anonymous, --allow-host=router, --listen=:7700, --metrics-listen=:7702, --gossip=:7946, --join=shard:7946, --secret-file=/run/secrets/cluster]
    ports: ["127.0.0.1:7700:7700"]
    secrets: [cluster]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/tine.json
    volumes:
      - ./grafana-datasource.yaml:/etc/grafana/provisioning/datasources/tine.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/tine.yaml:ro
      - ../grafana/dashboard.json:/etc/grafana/dashboards/tine.json:ro
    ports: ["127.0.0.1:3000:3000"]

secrets:
  cluster: {environment: CLUSTER_SECRET}

volumes:
  s3:
  sync:
  prometheus:
