package io.rowtide.source.capture.hold;

import io.rowtide.core.fault.Fault;
import org.apache.kafka.connect.errors.ConnectException;

/** No table can be captured until a fault is put right. The task waits, and looks again. */
public final class CaptureBlockedException extends ConnectException {
  private static final long serialVersionUID = 1;

  private final transient Fault fault;

  public CaptureBlockedException(Fault fault) {
    super(fault.message());
    this.fault = fault;
  }

  public Fault fault() {
    return fault;
  }
}
