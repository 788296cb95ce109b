package io.rowtide.sink.fault;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import org.apache.kafka.connect.errors.ConnectException;

/** A table cannot go on until its fault is put right. */
public final class TableBlockedException extends ConnectException {
  private static final long serialVersionUID = 1;

  private final transient Fault fault;

  public TableBlockedException(Fault fault) {
    super(fault.message());
    this.fault = fault;
  }

  public TableBlockedException(String message) {
    this(Fault.of(FaultKind.OTHER, null, message));
  }

  public Fault fault() {
    return fault;
  }
}
