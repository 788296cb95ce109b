package io.rowtide.sink.store.jdbc.write;

import static io.rowtide.sink.settings.SinkSettings.NUL_REPLACEMENT;
import static io.rowtide.sink.settings.SinkSettings.UPSERT_STRATEGY;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.collapse.Edit;
import io.rowtide.sink.apply.collapse.Stamp;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.fault.BadValue;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.fault.Unfit;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of one shape to a mirror that fits it, and says whose fault a failure is. Nothing
 * here commits.
 */
public final class RowWriter {
  private final Session session;
  private final TargetTable table;
  private final Blueprint blueprint;
  private final MappedColumns mapped;
  private final Loads loads;
  private final ModeWriter mode;
  private final Removal removal;

  public RowWriter(Session session, TargetTable table, Blueprint blueprint, Settings settings) {
    this.session = session;
    this.table = table;
    this.blueprint = blueprint;
    Statements sql = session.dialect().statements().about(table);
    TableId source = blueprint.shape().table();
    mapped = new MappedColumns(blueprint, settings);
    loads = new Loads(session, table, blueprint, mapped, settings.get(NUL_REPLACEMENT, source));
    removal = new Removal(session, table, blueprint.mode(), blueprint.key());
    mode =
        switch (blueprint.mode()) {
          case MIRROR, SOFT_DELETE ->
              new LatestRows(sql, table, blueprint, loads, settings.get(UPSERT_STRATEGY, source));
          case HISTORY -> new HistoryRows(sql, table, blueprint, loads);
          case APPEND -> new AppendedRows(sql, table.id(), blueprint, loads);
        };
  }

  public TargetTable table() {
    return table;
  }

  public Blueprint blueprint() {
    return blueprint;
  }

  public Removal removal() {
    return removal;
  }

  /**
   * See {@link ModeWriter#apply}.
   *
   * @throws BadValue if other rows might have succeeded
   */
  public Written write(List<Edit> edits, boolean firstLoad, boolean trusting) throws SQLException {
    try {
      return mode.apply(edits, firstLoad, trusting);
    } catch (Unfit fault) {
      throw mapped.explain(fault);
    } catch (SQLException failure) {
      throw refusal(failure);
    }
  }

  /**
   * Adds a full refresh's rows to its table, and returns how many. A filter leaves deletes among
   * them.
   */
  public int gather(RunTable run, List<Edit> edits) throws SQLException {
    List<Row> rows =
        edits.stream().filter(edit -> edit.op() != Op.DELETE).map(mode::cells).toList();
    try {
      if (rows.stream().anyMatch(Row::isPartial)) {
        throw new BadValue(
            "it belongs to a full refresh, and has an unchanged cell. Check the transforms that the event passed through.");
      }
      loads.append(run.id(), rows);
      return rows.size();
    } catch (Unfit fault) {
      throw mapped.explain(fault);
    } catch (SQLException failure) {
      throw refusal(failure);
    }
  }

  /** Blocks if a range makes no sense for these rows. */
  public void check(Scope.@Nullable Range range) {
    Bounds.of(range, blueprint, session.dialect());
  }

  /**
   * Puts the rows of a full refresh, which began at a {@code _seq}, in the place of those in its
   * range.
   */
  public void swap(RunTable run, Scope.@Nullable Range range, long floor, Stamp at)
      throws SQLException {
    try {
      removal.makeWayFor(run.id(), Bounds.of(range, blueprint, session.dialect()), floor, at);
      mode.merge(new Fragment(session.quote(run.id()), List.of()));
    } catch (SQLException failure) {
      // No one record can be blamed any more.
      throw new Blocked(
          "Cannot swap the full refresh of %s into %s: %s Change that constraint, or set %s=delete_insert if rows only trade unique values. Then restart the task; nothing is lost."
              .formatted(
                  blueprint.shape().table(),
                  table.id(),
                  faultOfRows(failure),
                  UPSERT_STRATEGY.key()));
    }
  }

  private BadValue refusal(SQLException failure) throws SQLException {
    return new BadValue(
        faultOfRows(failure) + " " + session.dialect().remedy(failure).orElseGet(mapped::advice));
  }

  /** The failure in words, or thrown again if the rows did not cause it. */
  private String faultOfRows(SQLException failure) throws SQLException {
    if (!session.dialect().isFaultOfRows(failure)) {
      throw failure;
    }
    return session.database().describe(failure);
  }
}
