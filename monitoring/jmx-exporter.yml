# For Prometheus's JMX exporter, in each worker. Add these rules to any that you have.
includeObjectNames:
  - "io.rowtide:*"
  - "kafka.connect:type=connector-metrics,*"
  - "kafka.connect:type=connector-task-metrics,*"
lowercaseOutputName: true
rules:
  - pattern: 'io.rowtide<type=source, connector="(.*)"><>state: (\w+)'
    attrNameSnakeCase: true
    name: rowtide_source_state
    value: 1
    labels: { connector: "$1", state: "$2" }
    type: GAUGE
  - pattern: 'io.rowtide<type=source, connector="(.*)"><>(\w+_total):'
    attrNameSnakeCase: true
    name: rowtide_source_$2
    labels: { connector: "$1" }
    type: COUNTER
  - pattern: 'io.rowtide<type=source, connector="(.*)"><>(\w+):'
    attrNameSnakeCase: true
    name: rowtide_source_$2
    labels: { connector: "$1" }
    type: GAUGE

  # A source's tables have no partition, and an empty label is as good as none.
  - pattern: 'io.rowtide<type=(\w+)-table, connector="(.*)", topic="([^"]*)"(?:, partition="(\d+)")?><>state: (\w+)'
    attrNameSnakeCase: true
    name: rowtide_$1_table_state
    value: 1
    labels: { connector: "$2", topic: "$3", partition: "$4", state: "$5" }
    type: GAUGE
  - pattern: 'io.rowtide<type=(\w+)-table, connector="(.*)", topic="([^"]*)"(?:, partition="(\d+)")?><>(\w+_total):'
    attrNameSnakeCase: true
    name: rowtide_$1_table_$5
    labels: { connector: "$2", topic: "$3", partition: "$4" }
    type: COUNTER
  - pattern: 'io.rowtide<type=(\w+)-table, connector="(.*)", topic="([^"]*)"(?:, partition="(\d+)")?><>(\w+):'
    attrNameSnakeCase: true
    name: rowtide_$1_table_$5
    labels: { connector: "$2", topic: "$3", partition: "$4" }
    type: GAUGE

  - pattern: 'io.rowtide<type=sink-shard, connector="(.*)", topic="([^"]*)", mirror="(.*)", shard="(.*)"><>Info:'
    name: rowtide_sink_shard
    labels: { connector: "$1", topic: "$2", mirror: "$3", shard: "$4" }
    type: GAUGE

  # Connect's own. Only these show a task that has failed or stopped, since it has no metrics then.
  - pattern: 'kafka.connect<type=connector-metrics, connector="?(.*?)"?><>connector-class: io\.rowtide\.\w+\.(\w+)'
    name: rowtide_connector
    value: 1
    labels: { connector: "$1", class: "$2" }
    type: GAUGE
  - pattern: 'kafka.connect<type=connector-metrics, connector="?(.*?)"?><>status: (\w+)'
    name: rowtide_connector_status
    value: 1
    labels: { connector: "$1", status: "$2" }
    type: GAUGE
  - pattern: 'kafka.connect<type=connector-task-metrics, connector="?(.*?)"?, task=(\d+)><>status: (\w+)'
    name: rowtide_task_status
    value: 1
    labels: { connector: "$1", task: "$2", status: "$3" }
    type: GAUGE
