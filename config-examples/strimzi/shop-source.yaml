apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: shop-source
  labels:
    strimzi.io/cluster: rowtide
spec:
  class: io.rowtide.source.LogSourceConnector
  tasksMax: 1
  # Clears the failed status of a held table or a long outage, once that is over.
  autoRestart:
    enabled: true
  config:
    connection.url: jdbc:postgresql://shop-db:5432/shop
    connection.user: rowtide
    connection.password: ${env:SHOP_PASSWORD}
    topic.prefix: shop
    tables: public.*
    record.format: batch
