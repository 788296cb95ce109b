package io.rowtide.cluster.config;

/** The sinks that a target can be compiled to. Naming one loads none of a lake's libraries. */
public enum SinkConnectorType {
  JDBC("io.rowtide.sink.JdbcSinkConnector"),
  ICEBERG("io.rowtide.lake.IcebergSinkConnector"),
  FILES("io.rowtide.lake.FileSinkConnector");

  private final String className;

  SinkConnectorType(String className) {
    this.className = className;
  }

  public String className() {
    return className;
  }
}
