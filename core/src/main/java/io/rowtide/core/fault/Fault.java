package io.rowtide.core.fault;

import io.rowtide.core.change.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that holds a table up until it is put right. It has no password and no row value.
 *
 * @param table the source table; null if every table of the connector is held up
 * @param cause full sentences that name the table, and any column. They name no setting and no
 *     command, since those differ from reader to reader and belong in the remedies.
 * @param remedies the alternatives, with the likeliest first
 */
public record Fault(FaultKind kind, @Nullable TableId table, String cause, List<Remedy> remedies) {
  public static Fault of(
      FaultKind kind, @Nullable TableId table, String cause, Remedy... remedies) {
    return new Fault(kind, table, cause, List.of(remedies));
  }

  /** The cause and the remedies, for someone who configures connectors with JSON. */
  public String message() {
    return new ConnectWording().message(this);
  }
}
