package io.rowtide.sink.fault;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A table cannot go on until its fault is put right. */
public final class TableBlockedException extends ConnectException {
  private static final long serialVersionUID = 1;

  private final transient Fault fault;

  public TableBlockedException(Fault fault) {
    super(fault.message());
    this.fault = fault;
  }

  /** For a task that fails with several tables at once. The first fault stands for them all. */
  public TableBlockedException(List<Fault> faults, String ending) {
    super(
        faults.stream()
            .map(Fault::message)
            .collect(Collectors.joining("\n\n", "", "\n\n" + ending)));
    fault = faults.get(0);
  }

  public TableBlockedException(
      FaultKind kind, @Nullable TableId table, String cause, Remedy... remedies) {
    this(Fault.of(kind, table, cause, remedies));
  }

  /** The fault as that of one table, where the code that found it could not name the table. */
  public Fault faultOf(TableId table) {
    return new Fault(fault.kind(), table, fault.cause(), fault.remedies());
  }

  public Fault fault() {
    return fault;
  }
}
