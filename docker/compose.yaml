# A source, a target, Kafka, a worker with the two tuned examples, Prometheus and Grafana.
# From the project's root, after mvn package:
#   DB_PASSWORD=<any> docker compose -f docker/compose.yaml up --build
name: rowtide

x-postgres: &postgres
  image: postgres:18
  healthcheck:
    test: [CMD, pg_isready, --host=127.0.0.1, --username=rowtide]
    interval: 2s
    retries: 30

services:
  shop-db:
    <<: *postgres
    command: [postgres, -c, wal_level=logical]
    environment:
      POSTGRES_DB: shop
      POSTGRES_USER: rowtide
      POSTGRES_PASSWORD: ${DB_PASSWORD:?choose a password for the two databases}
    volumes: [./shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro]
    ports: ["127.0.0.1:5433:5432"]

  warehouse:
    <<: *postgres
    environment:
      POSTGRES_DB: analytics
      POSTGRES_USER: rowtide
      POSTGRES_PASSWORD: ${DB_PASSWORD}
    ports: ["127.0.0.1:5434:5432"]

  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1

  connect:
    build: { context: .., dockerfile: docker/kafka.Dockerfile }
    depends_on: [kafka]
    restart: on-failure
    environment:
      SHOP_PASSWORD: ${DB_PASSWORD}
      WAREHOUSE_PASSWORD: ${DB_PASSWORD}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8083/health"]
      interval: 3s
      retries: 60
    ports: ["127.0.0.1:8083:8083"]

  # Posts the connectors. A later start finds them there, and is told so.
  connectors:
    image: curlimages/curl
    depends_on:
      connect: { condition: service_healthy }
      shop-db: { condition: service_healthy }
      warehouse: { condition: service_healthy }
    volumes: [../config-examples:/examples:ro]
    command:
      - sh
      - -c
      - for name in log-source sink; do curl -sS --json @/examples/postgres-$$name-tuned.json http://connect:8083/connectors; done

  prometheus:
    image: prom/prometheus
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/prometheus-rules.yml:/etc/prometheus/rowtide-rules.yml:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${DB_PASSWORD}
    volumes:
      - ./grafana.yml:/etc/grafana/provisioning/datasources/rowtide.yml:ro
      - ./grafana.yml:/etc/grafana/provisioning/dashboards/rowtide.yml:ro
      - ../monitoring/grafana-dashboard.json:/var/lib/rowtide/dashboard.json:ro
    ports: ["127.0.0.1:3000:3000"]
