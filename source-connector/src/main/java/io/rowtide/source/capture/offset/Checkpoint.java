package io.rowtide.source.capture.offset;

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
   * Its tables at the start of a new lineage. The columns' numbers are proof only if the database
   * has all the history up to here, since it would give a lost column's number again.
   */
  public List<TableState> tablesAfresh(boolean hasHistory) {
    return tables.stream().map(old -> old.afresh(hasHistory)).toList();
  }
}
