apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: shop-mirror
  labels:
    strimzi.io/cluster: rowtide
spec:
  class: io.rowtide.sink.JdbcSinkConnector
  tasksMax: 4
  # A blocked table then goes on by itself, once its SQL has been run.
  autoRestart:
    enabled: true
  config:
    connection.url: jdbc:postgresql://warehouse:5432/analytics
    connection.user: rowtide
    connection.password: ${env:WAREHOUSE_PASSWORD}
    topics.regex: shop\..*
    consumer.override.metadata.max.age.ms: 5000
    consumer.override.max.poll.records: 10000
    consumer.override.max.partition.fetch.bytes: 8388608
    consumer.override.partition.assignment.strategy: org.apache.kafka.clients.consumer.RoundRobinAssignor
