package io.rowtide.sink;

/** Keeps tables in a database equal to those whose changes are in the topics. */
public final class JdbcSinkConnector extends MirrorSinkConnector {
  public JdbcSinkConnector() {
    super(new JdbcSinkType(), JdbcSinkTask.class);
  }
}
