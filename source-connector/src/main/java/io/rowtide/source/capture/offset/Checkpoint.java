package io.rowtide.source.capture.offset;

import io.rowtide.core.chain.Position;
import java.util.List;

/**
 * All that a source needs to resume. It is one Connect offset, because Connect stores separate
 * offsets separately, and the log's place and the tables' chains must never disagree.
 *
 * @param version the connector's own {@code snapshot.version}
 * @param index under log and trigger capture, the id of the index file; empty if there is none
 */
public record Checkpoint(
    long lineage,
    LogOffset offset,
    String version,
    List<TableState> tables,
    RuleState rules,
    String index) {
  public Checkpoint(long lineage, LogOffset offset, String version, List<TableState> tables) {
    this(lineage, offset, version, tables, RuleState.NONE, "");
  }

  /**
   * Its tables at the start of a new lineage. They keep only a sign of whether they have had an
   * event, by which the guard of hidden columns tells them from tables that are new.
   */
  public List<TableState> tablesAfresh() {
    return tables.stream()
        .map(
            old ->
                new TableState(
                    old.table(), Position.START, Long.signum(old.seq()), 0, "", "", List.of()))
        .toList();
  }
}
