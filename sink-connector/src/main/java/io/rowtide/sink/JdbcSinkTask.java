package io.rowtide.sink;

/** A task of {@link JdbcSinkConnector}. */
public final class JdbcSinkTask extends MirrorSinkTask {
  public JdbcSinkTask() {
    super(new JdbcSinkType());
  }
}
