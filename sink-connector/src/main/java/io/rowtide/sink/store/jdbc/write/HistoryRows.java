package io.rowtide.sink.store.jdbc.write;

import static io.rowtide.sink.apply.drift.OwnColumns.CURRENT;
import static io.rowtide.sink.apply.drift.OwnColumns.RESCUED;
import static io.rowtide.sink.apply.drift.OwnColumns.SEEN_SEQ;
import static io.rowtide.sink.apply.drift.OwnColumns.SEQ;
import static io.rowtide.sink.apply.drift.OwnColumns.VALID_FROM;
import static io.rowtide.sink.apply.drift.OwnColumns.VALID_TO;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.apply.collapse.Edit;
import io.rowtide.sink.apply.collapse.Stamp;
import io.rowtide.sink.apply.collapse.Versions;
import io.rowtide.sink.apply.collapse.Versions.Version;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A row for each version. Only the current one of a key is ever changed. */
final class HistoryRows implements ModeWriter {
  private final Statements sql;
  private final TableId mirror;
  private final Shape shape;
  private final List<String> key;
  private final Loads loads;
  private final String isCurrent;

  /** Not one of those that the staged row, or a later one of its batch, has opened. */
  private final String wasCurrent;

  private final List<String> closingColumns;
  private final Map<String, String> closing = new LinkedHashMap<>();
  private final Map<String, String> comparing = new LinkedHashMap<>();
  private long lastMs;
  private String lastTime = Instant.EPOCH.toString();

  HistoryRows(Statements sql, TargetTable table, Blueprint blueprint, Loads loads) {
    this.sql = sql;
    this.loads = loads;
    mirror = table.id();
    shape = blueprint.shape();
    key = blueprint.key();
    closingColumns = Stream.concat(key.stream(), Stream.of(SEQ, VALID_FROM)).toList();
    isCurrent = "m." + CURRENT + " = " + sql.flag(true);
    wasCurrent = isCurrent + " AND m.%1$s < s.%1$s".formatted(SEQ);
    closing.put(CURRENT, sql.flag(false));
    closing.put(VALID_TO, "s." + VALID_FROM);
    String same = sameValues(table, blueprint);
    comparing.put(CURRENT, sql.flagOf(same));
    comparing.put(VALID_TO, "CASE WHEN %s THEN NULL ELSE s.%s END".formatted(same, VALID_FROM));
    comparing.put(SEEN_SEQ, "CASE WHEN %1$s THEN s.%2$s ELSE m.%2$s END".formatted(same, SEEN_SEQ));
  }

  @Override
  public Written apply(List<Edit> edits, boolean firstLoad, boolean trusting) throws SQLException {
    boolean added = false;
    boolean missed = false;
    for (int next = 0; next < edits.size(); ) {
      Versions versions = new Versions(shape);
      while (next < edits.size() && versions.add(edits.get(next))) {
        next++;
      }
      Written written = write(versions);
      added |= written.addedRow();
      missed |= written.missedRow();
    }
    return new Written(added, missed);
  }

  @Override
  public Row cells(Edit edit) {
    return cells(new Version(edit));
  }

  /** Closes the versions that differ, and then opens one wherever none is current. */
  @Override
  public void merge(Fragment staged) throws SQLException {
    int found = loads.run(sql.update(mirror, comparing, key, staged.sql(), isCurrent), staged);
    String from = staged.sql() + " AS s";
    if (found > 0) {
      from +=
          " LEFT JOIN %s AS m ON %s AND %s WHERE m.%s IS NULL"
              .formatted(sql.quote(mirror), sql.match("m", key), isCurrent, SEQ);
    }
    loads.run(sql.insert(mirror, sql.staged(loads.columns()), from), staged);
  }

  private Written write(Versions versions) throws SQLException {
    if (!versions.readings().isEmpty()) {
      merge(loads.stage(loads.columns(), versions.readings().stream().map(this::cells).toList()));
    }
    List<Row> whole = new ArrayList<>();
    List<Row> partial = new ArrayList<>();
    for (Version version : versions.opened()) {
      (version.opening().row().isPartial() ? partial : whole).add(cells(version));
    }
    // An inner join could start from the mirror, and read all of it.
    boolean missed =
        loads.patch(
            partial,
            patch -> {
              String from =
                  "%s AS s LEFT JOIN %s AS m ON %s AND %s WHERE %s"
                      .formatted(
                          patch.rows().sql(),
                          sql.quote(mirror),
                          sql.match("m", key),
                          wasCurrent,
                          sql.is("m." + CURRENT, true));
              return loads.run(sql.insert(mirror, loads.completed(patch), from), patch.rows());
            });
    if (!versions.closings().isEmpty()) {
      Fragment staged =
          loads.stage(closingColumns, versions.closings().stream().map(this::cells).toList());
      loads.run(
          sql.update(
              mirror, closing, key, staged.sql(), partial.isEmpty() ? isCurrent : wasCurrent),
          staged);
    }
    loads.append(whole);
    return new Written(!whole.isEmpty() || !versions.readings().isEmpty(), missed);
  }

  private Row cells(Version version) {
    Stamp end = version.end();
    return version
        .opening()
        .cells(
            time(version.opening().stamp()),
            end == null ? null : time(end),
            end == null,
            version.seenSeq());
  }

  /** Neighbours mostly share their time, which is slow to print. */
  private String time(Stamp stamp) {
    if (stamp.timeMs() != lastMs) {
      lastMs = stamp.timeMs();
      lastTime = Instant.ofEpochMilli(lastMs).toString();
    }
    return lastTime;
  }

  private String sameValues(TargetTable table, Blueprint blueprint) {
    StringJoiner same = new StringJoiner(" AND ");
    for (String name : loads.columns()) {
      if (name.equals(RESCUED)) {
        same.add(sql.containsJson("m." + name, "s." + name))
            .add(sql.containsJson("s." + name, "m." + name));
      } else if (!blueprint.isOwn(name)) {
        same.add(sql.identical(name, Objects.requireNonNull(table.columns().get(name)).type()));
      }
    }
    return same.toString();
  }
}
