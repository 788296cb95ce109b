package io.rowtide.sink.store.jdbc.write;

import static io.rowtide.sink.settings.SinkSettings.NUL_REPLACEMENT;
import static io.rowtide.sink.settings.SinkSettings.UPSERT_STRATEGY;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.UpsertStrategy;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.WriteStep;
import io.rowtide.sink.store.WriteStep.Action;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Writes rows of one shape to a mirror that fits it, and says whose fault a failure is. Nothing
 * here commits.
 */
public final class RowWriter {
  private final TargetSession session;
  private final TargetTable table;
  private final MirrorSchema schema;
  private final String nulReplacement;
  private final BulkLoads loads;
  private final RowStatements statements;
  private final RowRemoval removal;

  /**
   * Whether a row that is deleted and written again would be just what an upsert makes it. Doing so
   * locks the table, for which other shards must not wait.
   */
  private final boolean reloadable;

  public RowWriter(
      TargetSession session, TargetTable table, MirrorSchema schema, Settings settings) {
    this.session = session;
    this.table = table;
    this.schema = schema;
    SqlStatements sql = session.sql().about(table);
    TableId source = schema.shape().table();
    nulReplacement = settings.get(NUL_REPLACEMENT, source);
    loads = new BulkLoads(session, table, schema, nulReplacement);
    UpsertStrategy strategy = settings.get(UPSERT_STRATEGY, source);
    statements = new RowStatements(sql, table, schema, loads, strategy);
    reloadable =
        strategy != UpsertStrategy.MERGE
            && schema.shard().isEmpty()
            && !schema.mode().keepsVersions()
            && !schema.key().isEmpty()
            && loads.columns().size() == table.columns().size();
    removal = new RowRemoval(session, table, schema);
  }

  public boolean takes(RowWrites rows) {
    return table.equals(rows.table()) && schema.equals(rows.schema());
  }

  /** Takes steps in order, and returns the outcome if one of them fails for its rows. */
  public Optional<Outcome> write(List<WriteStep> steps, RefreshTable refresh) throws SQLException {
    boolean afterPatch = false;
    for (WriteStep step : steps) {
      if (step instanceof WriteStep.Truncate truncate) {
        removal.truncate(truncate.at());
      } else if (step instanceof WriteStep.Sweep sweep) {
        sweep(sweep);
      } else if (step instanceof WriteStep.SweepRange range && !sweep(range)) {
        return Optional.of(new Outcome.RangeUnknown());
      } else if (step instanceof WriteStep.Swap swap) {
        swap(swap, refresh);
      }
      try {
        if (step instanceof WriteStep.Stage stage) {
          Optional<TargetTable> found =
              stage.earlier() == 0 ? Optional.of(table) : refresh.find(table, schema);
          if (found.isEmpty()) {
            return Optional.of(new Outcome.StagedRowsLost());
          }
          new BulkLoads(session, found.get(), schema, nulReplacement)
              .append(refresh.id(), stage.rows());
        } else if (step instanceof WriteStep.OfRows each) {
          if (!write(each.action(), each.rows(), afterPatch)) {
            return Optional.of(new Outcome.RowMissing());
          }
          afterPatch = each.action() == Action.PATCH || each.action() == Action.PATCH_EXISTING;
        }
      } catch (BadValueException fault) {
        return Optional.of(new Outcome.Rejected(fault, true));
      } catch (SQLException failure) {
        String reason = faultOfRows(failure);
        Optional<String> remedy = session.dialect().remedy(table.id().schema(), failure);
        List<Remedy> cures = session.dialect().remediesIfTooWide(table.id(), failure);
        BadValueException fault =
            new BadValueException(remedy.map(words -> reason + " " + words).orElse(reason), cures);
        return Optional.of(new Outcome.Rejected(fault, remedy.isPresent() || !cures.isEmpty()));
      }
    }
    return Optional.empty();
  }

  /** Returns false if a row that must exist does not. */
  private boolean write(Action action, Rows rows, boolean afterPatch) throws SQLException {
    switch (action) {
      case INSERT -> loads.append(rows);
      case MERGE -> merge(rows);
      case DELETE -> statements.delete(rows);
      case CLOSE -> statements.close(rows, afterPatch);
      case PATCH, PATCH_EXISTING -> {
        int written = statements.patch(rows);
        // A server that is told not to count rows gives -1.
        return action == Action.PATCH || written < 0 || written >= rows.size();
      }
    }
    return true;
  }

  /** Many rows go straight into the mirror if they can, and so are written once. */
  private void merge(Rows rows) throws SQLException {
    if (rows.isBulk() && prefersReloading(rows.size())) {
      statements.delete(rows);
      loads.append(rows);
    } else if (rows.isBulk() && schema.mode() == WriteMode.HISTORY && lacksAll(rows)) {
      loads.append(rows);
    } else {
      statements.merge(loads.stage(loads.columns(), rows));
    }
  }

  private boolean lacksAll(Rows rows) throws SQLException {
    Optional<KeyRange> range = KeyRange.of(loads.field(schema.sourceKey().get(0)), rows);
    return range.isPresent() && range.get().isVacant(session, table.id(), schema.shard());
  }

  private boolean prefersReloading(int rows) throws SQLException {
    return reloadable && session.dialect().prefersReloading(table.id(), rows);
  }

  private void sweep(WriteStep.Sweep sweep) throws SQLException {
    Fault refusal = sweep.refusal();
    if (refusal == null) {
      removal.sweep(sweep.floor(), sweep.at());
    } else if (removal.wouldSweep(sweep.floor())) {
      throw new TableBlockedException(refusal);
    }
  }

  /** Returns false if the mirror does not show which rows are in the range. */
  private boolean sweep(WriteStep.SweepRange step) throws SQLException {
    Scope.Range range = step.sweep().range();
    Optional<SqlFragment> rows =
        range == null || schema.key().isEmpty()
            ? Optional.empty()
            : RangeCondition.ofPartition(range, schema, table.id(), session);
    if (rows.isPresent()) {
      removal.sweep(rows.get(), step.sweep().floor(), step.at());
    }
    return rows.isPresent();
  }

  private void swap(WriteStep.Swap swap, RefreshTable refresh) throws SQLException {
    try {
      SqlFragment range = RangeCondition.of(swap.range(), schema, session);
      SqlFragment staged = new SqlFragment(session.quote(refresh.id()), List.of());
      if (!session.hasRow(table.id(), schema.shard())) {
        statements.insert(staged);
      } else if (swap.range() == null && schema.mode() == WriteMode.MIRROR && prefersReloading(0)) {
        // It leaves as many dead rows as an upsert of them all would.
        removal.truncate(swap.at());
        statements.insert(staged);
      } else {
        removal.makeWayFor(refresh.id(), range, swap.floor(), swap.at());
        statements.merge(staged);
      }
    } catch (SQLException failure) {
      // No one record can be blamed any more.
      throw new TableBlockedException(
          FaultKind.REJECTED_ROW,
          schema.shape().table(),
          "Cannot swap the full refresh of %s into %s: %s"
              .formatted(schema.shape().table(), table.id(), faultOfRows(failure)),
          Remedy.of(RemedyStep.manual("change that constraint")),
          Remedy.when(
              "If rows only trade unique values",
              RemedyStep.sinkSetting(UPSERT_STRATEGY, "delete_insert")));
    }
  }

  /** The failure in words, or thrown again if the rows did not cause it. */
  private String faultOfRows(SQLException failure) throws SQLException {
    if (!session.dialect().isFaultOfRows(failure)) {
      throw failure;
    }
    return session.database().describe(failure);
  }
}
