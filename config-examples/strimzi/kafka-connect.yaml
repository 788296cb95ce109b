apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: rowtide
  annotations:
    strimzi.io/use-connector-resources: "true"
spec:
  # Built from docker/strimzi.Dockerfile, and pushed to where the cluster can pull it.
  # For Iceberg or files, build it with --build-arg LAKE=true.
  image: my-team/rowtide-strimzi:0.1.0
  replicas: 2
  bootstrapServers: my-cluster-kafka-bootstrap:9092
  groupId: rowtide
  configStorageTopic: rowtide-configs
  offsetStorageTopic: rowtide-offsets
  statusStorageTopic: rowtide-status
  config:
    key.converter: io.rowtide.converter.FastJsonConverter
    value.converter: io.rowtide.converter.FastJsonConverter
    # The source's log is released this often.
    offset.flush.interval.ms: 10000
    config.providers: env
    config.providers.env.class: org.apache.kafka.common.config.provider.EnvVarConfigProvider
    config.providers.env.param.allowlist.pattern: "(SHOP|WAREHOUSE)_PASSWORD"
    # Strimzi adds providers of its own, which let any connector read every variable and file. These two
    # lines override their limits. With authentication to Kafka, see docs/operating/strimzi.md first.
    config.providers.strimzienv.param.allowlist.pattern: ADVERTISED_HOSTNAME
    config.providers.strimzifile.param.allowed.paths: /opt/kafka
  jvmOptions:
    -Xmx: 1g
  resources:
    requests: { cpu: "1", memory: 2Gi }
    limits: { memory: 2Gi }
  metricsConfig:
    type: jmxPrometheusExporter
    valueFrom:
      configMapKeyRef: { name: rowtide-metrics, key: jmx-exporter.yml }
  template:
    connectContainer:
      env:
        - name: SHOP_PASSWORD
          valueFrom:
            secretKeyRef: { name: rowtide-passwords, key: shop }
        - name: WAREHOUSE_PASSWORD
          valueFrom:
            secretKeyRef: { name: rowtide-passwords, key: warehouse }
