apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: shop-source
  labels:
    strimzi.io/cluster: rowtide
spec:
  class: io.rowtide.source.LogSourceConnector
  tasksMax: 1
  # After an outage that outlasts retry.timeout.ms.
  autoRestart:
    enabled: true
  config:
    connection.url: jdbc:postgresql://shop-db:5432/shop
    connection.user: rowtide
    connection.password: ${env:SHOP_PASSWORD}
    topic.prefix: shop
    tables: public.*
    producer.override.batch.size: 524288
    producer.override.linger.ms: 5
    producer.override.compression.type: lz4
