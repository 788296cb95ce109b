apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: shop-mirror
  labels:
    strimzi.io/cluster: rowtide
spec:
  class: io.rowtide.sink.JdbcSinkConnector
  tasksMax: 4
  # Clears the failed status of a held table or a long outage, once that is over.
  autoRestart:
    enabled: true
  config:
    connection.url: jdbc:postgresql://warehouse:5432/analytics
    connection.user: rowtide
    connection.password: ${env:WAREHOUSE_PASSWORD}
    topics.regex: shop\..*
    consumer.override.metadata.max.age.ms: 5000
    consumer.override.partition.assignment.strategy: org.apache.kafka.clients.consumer.RoundRobinAssignor
