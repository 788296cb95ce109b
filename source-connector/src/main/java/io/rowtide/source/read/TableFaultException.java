package io.rowtide.source.read;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.source.catalog.TableRefusal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows cannot be read until its fault is put right. Capture holds the table, and tries a
 * snapshot of it again after a while.
 */
public final class TableFaultException extends ConnectException {
  private static final long serialVersionUID = 1;

  private final transient TableId table;
  private final transient TableRefusal refusal;

  /** It is not the cause, since its message can quote a row's values and must reach no trace. */
  private final @Nullable SQLException sqlFailure;

  private final boolean unfitKey;

  private TableFaultException(
      TableId table, TableRefusal refusal, @Nullable SQLException sqlFailure, boolean unfitKey) {
    super(refusal.faultOf(table).message());
    this.table = table;
    this.refusal = refusal;
    this.sqlFailure = sqlFailure;
    this.unfitKey = unfitKey;
  }

  /** The reason completes "Cannot capture the table:", and ends with a full stop. */
  public static TableFaultException of(TableId table, String reason, Remedy... remedies) {
    return of(table, refusal(reason, remedies));
  }

  public static TableFaultException of(TableId table, TableRefusal refusal) {
    return new TableFaultException(table, refusal, null, false);
  }

  /** For a query of the table that failed, and not for an outage. */
  public static TableFaultException of(TableId table, Database database, SQLException failure) {
    Remedy remedy = Remedy.of(RemedyStep.manual("put that right in the source"));
    return new TableFaultException(
        table, refusal(database.describe(failure), remedy), failure, false);
  }

  static TableFaultException ofUnfitKey(TableId table, String reason, Remedy... remedies) {
    return new TableFaultException(table, refusal(reason, remedies), null, true);
  }

  private static TableRefusal refusal(String reason, Remedy... remedies) {
    return new TableRefusal(FaultKind.UNREADABLE_CHANGE, reason, List.of(remedies));
  }

  /** The server's own error, if there was one. */
  public Optional<SQLException> sqlFailure() {
    return Optional.ofNullable(sqlFailure);
  }

  /**
   * Whether rows repeat the key, or lack it. That is no fault if the key has been dropped since the
   * table was described, which only a check of the catalog can tell.
   */
  public boolean isUnfitKey() {
    return unfitKey;
  }

  public TableRefusal refusal() {
    return refusal;
  }

  public Fault fault() {
    return refusal.faultOf(table);
  }
}
