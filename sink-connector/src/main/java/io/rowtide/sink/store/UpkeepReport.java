package io.rowtide.sink.store;

/**
 * How a connection's latest turns at tidying a mirror have ended.
 *
 * @param failures how many in a row have failed; zero if the last one did all that was due
 * @param cause that of the last failure, as full sentences; else empty
 */
public record UpkeepReport(int failures, String cause) {
  public static final UpkeepReport DONE = new UpkeepReport(0, "");
}
