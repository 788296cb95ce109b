package io.rowtide.sink.store;

import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;

/** A store has failed. The message is a sentence that holds no password and no row value. */
public class StoreException extends Exception {
  private static final long serialVersionUID = 1;

  /** What trying again can do. */
  public enum Reason {
    /** The target is down or busy. The connection may be broken. */
    OUTAGE,
    /** An outage that is no trouble: one process at a time can use the target, and another is. */
    IN_USE,
    /** The target refused, and will again until something changes. */
    REFUSED
  }

  private final Reason reason;

  public StoreException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public boolean isTransient() {
    return reason != Reason.REFUSED;
  }

  public boolean isInUse() {
    return reason == Reason.IN_USE;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** For the command, which tries again only if the target is in use. */
  public ConnectException unchecked() {
    String message = "Cannot read the target: " + getMessage();
    return isInUse() ? new RetriableException(message) : new ConnectException(message);
  }
}
