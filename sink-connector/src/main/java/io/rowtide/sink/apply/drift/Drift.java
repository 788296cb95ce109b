package io.rowtide.sink.apply.drift;

import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/**
 * Plans the DDL that makes a mirror fit a blueprint. The sink runs it only if it just adds, or a
 * rewrite has approved it.
 */
public final class Drift {
  private final Blueprint wanted;
  private final TypeRules types;
  private final Statements sql;
  private final Map<String, HiddenColumn> hidden = new HashMap<>();

  public Drift(Blueprint wanted, TypeRules types, Statements sql) {
    this(wanted, types, sql, List.of());
  }

  /** Takes the hidden columns of which the mirror may have older values. */
  public Drift(Blueprint wanted, TypeRules types, Statements sql, List<HiddenColumn> pending) {
    pending.forEach(column -> hidden.put(column.mirrorName(), column));
    this.wanted = wanted;
    this.types = types;
    this.sql = sql;
  }

  public List<String> create(TableId mirror) {
    StringJoiner parts = new StringJoiner(", ");
    wanted.columns().forEach(column -> parts.add(define(column)));
    if (wanted.tableKey().isEmpty()) {
      standInKey().ifPresent(parts::add);
    } else {
      parts.add(sql.primaryKey(keyTypes(Map.of())));
    }
    List<String> statements = new ArrayList<>();
    statements.add(
        "CREATE TABLE %s (%s)%s".formatted(sql.quote(mirror), parts, sql.tableOptions()));
    if (wanted.mode() == WriteMode.HISTORY) {
      sql.indexFlagged(mirror, wanted.key(), OwnColumns.CURRENT).ifPresent(statements::add);
    }
    return statements;
  }

  /**
   * The statements for the sink to run; none if the mirror fits.
   *
   * @param last the shape last applied; empty if there is none
   * @throws Blocked with the statements for a person to run
   */
  public List<String> plan(TargetTable mirror, List<SchemaColumn> last, DriftPolicy policy) {
    Difference difference = Difference.between(mirror, last, wanted, types);
    List<String> repair = repair(mirror, difference);
    boolean onlyOwn = difference.added().stream().allMatch(added -> wanted.isOwn(added.name()));
    if (difference.onlyAdds() && (policy == DriftPolicy.AUTO_ADD || onlyOwn)) {
      return repair;
    }
    boolean onlyHides =
        difference.onlyAlters() && hidden.keySet().containsAll(difference.altered());
    if (onlyHides
        && hidden.values().stream()
            .noneMatch(column -> column.stage() == HiddenColumn.Stage.UNFIT)) {
      return repair;
    }
    StringBuilder message =
        new StringBuilder(
            "The mirror %s does not fit %s: %s.\n"
                .formatted(mirror.id(), wanted.shape().table(), causes(mirror, difference)));
    if (onlyHides) {
      message.append(
          "A mask or an exclusion is the cause. Run rowtide rewrite, which alters the mirror and leaves no old value in it. Or, by hand:\n");
    }
    Renames renames = Renames.guess(last, wanted.version(), difference);
    if (renames.newNames().isEmpty()) {
      message.append("Run this on the target:\n");
    } else {
      message.append("If that is a rename, run this on the target:\n");
      message.append(script(rename(mirror, last, renames))).append("If it is not, run this:\n");
    }
    throw new Blocked(message.append(script(repair)).append(advice(mirror, difference)).toString());
  }

  private List<String> rename(TargetTable mirror, List<SchemaColumn> last, Renames renames) {
    List<String> statements = new ArrayList<>();
    renames
        .newNames()
        .forEach((from, to) -> statements.add(sql.renameColumn(mirror.id(), from, to)));
    TargetTable renamed = renames.applyTo(mirror);
    statements.addAll(repair(renamed, Difference.between(renamed, last, wanted, types)));
    return statements;
  }

  private List<String> repair(TargetTable mirror, Difference difference) {
    List<String> statements = new ArrayList<>();
    if (lacksKeyColumn(difference)) {
      statements.add("DELETE FROM " + sql.quote(mirror.id()));
    }
    boolean keyHinders =
        (sql.keyHindersRetype() && difference.narrow().stream().anyMatch(MirrorColumn::inKey))
            || (sql.keyHindersAlter() && !difference.removed().isEmpty());
    if (!difference.keyDiffers() && !keyHinders) {
      statements.addAll(alterColumns(mirror, difference, Set.of()));
      return statements;
    }
    List<String> rekeying = new ArrayList<>();
    Set<String> leaving = new TreeSet<>();
    for (TargetTable.Key key : mirror.keys()) {
      if (key.primary()) {
        rekeying.add(sql.dropKey(mirror.id(), key));
        leaving.addAll(key.columns());
      }
    }
    leaving.removeAll(Set.copyOf(wanted.tableKey()));
    for (String name : leaving) {
      if (name.equals(OwnColumns.STAND_IN_KEY)) {
        rekeying.add(alter(mirror, "DROP COLUMN " + sql.quote(name)));
      } else if (!difference.removed().contains(name)) {
        rekeying.add(sql.allowNull(mirror, name));
      }
    }
    rekeying.addAll(alterColumns(mirror, difference, leaving));
    if (wanted.tableKey().isEmpty()) {
      standInKey().ifPresent(column -> rekeying.add(sql.addColumn(mirror.id(), column)));
    } else {
      Map<String, TargetTable.Column> kept = new HashMap<>(mirror.columns());
      difference.narrow().forEach(column -> kept.remove(column.name()));
      rekeying.addAll(sql.about(mirror).addKey(mirror.id(), keyTypes(kept)));
    }
    statements.addAll(sql.atOnce(mirror.id(), rekeying));
    // One statement cannot change a column twice.
    difference.narrow().stream()
        .filter(column -> leaving.contains(column.name()))
        .forEach(column -> statements.add(retype(mirror.allowingNull(column.name()), column)));
    return statements;
  }

  private List<String> alterColumns(
      TargetTable mirror, Difference difference, Set<String> leavingKey) {
    List<String> statements = new ArrayList<>();
    difference
        .removed()
        .forEach(name -> statements.add(alter(mirror, "DROP COLUMN " + sql.quote(name))));
    difference
        .missing()
        .forEach(column -> statements.add(sql.addColumn(mirror.id(), define(column))));
    difference.narrow().stream()
        .filter(column -> !leavingKey.contains(column.name()))
        .forEach(column -> statements.add(retype(mirror, column)));
    difference.unfilled().stream()
        .filter(name -> !leavingKey.contains(name))
        .forEach(name -> statements.add(sql.allowNull(mirror, name)));
    return statements;
  }

  private String retype(TargetTable mirror, MirrorColumn column) {
    return sql.about(mirror).retype(mirror.id(), column.name(), column.declaration());
  }

  /** The key's columns in order, each with the type that it keeps, or else is given. */
  private Map<String, String> keyTypes(Map<String, TargetTable.Column> kept) {
    Map<String, String> key = new LinkedHashMap<>();
    wanted.tableKey().forEach(name -> key.put(name, ""));
    for (MirrorColumn column : wanted.columns()) {
      TargetTable.Column existing = kept.get(column.name());
      key.replace(column.name(), existing == null ? column.declaration() : existing.type());
    }
    return key;
  }

  private Optional<String> standInKey() {
    return sql.standInKey().map(type -> sql.quote(OwnColumns.STAND_IN_KEY) + " " + type);
  }

  private String causes(TargetTable mirror, Difference difference) {
    List<String> causes = new ArrayList<>();
    for (String name : difference.removed()) {
      causes.add("column %s is gone from the source".formatted(name));
    }
    for (MirrorColumn column : difference.added()) {
      if (!wanted.isOwn(column.name())) {
        causes.add("column %s is new in the source".formatted(column.name()));
      }
    }
    for (MirrorColumn column : difference.lost()) {
      causes.add("column %s is gone from the mirror".formatted(column.name()));
    }
    for (MirrorColumn column : difference.narrow()) {
      String existing = Objects.requireNonNull(mirror.columns().get(column.name())).type();
      causes.add(
          "column %s is %s, and must hold %s"
              .formatted(column.name(), existing, column.declaration()));
    }
    for (String name : difference.unfilled()) {
      causes.add("column %s needs a value, and the source has none".formatted(name));
    }
    if (difference.keyDiffers()) {
      causes.add(
          wanted.tableKey().isEmpty()
              ? "the source no longer has a key"
              : "its key is not (%s)".formatted(String.join(", ", wanted.tableKey())));
    }
    return String.join("; ", causes);
  }

  private String advice(TargetTable mirror, Difference difference) {
    String advice = "Then restart the task; nothing is lost.";
    if (!hidden.keySet().containsAll(difference.removed())) {
      advice += " To keep a column's old values, give it another name rather than drop it.";
    }
    if (difference.narrow().stream().anyMatch(wanted::isMapped)) {
      advice +=
          " The target converts old values in its own way, so also change snapshot.version on the source, to write them anew.";
    } else if (!difference.narrow().isEmpty()) {
      advice += " If old values do not convert, convert them as the source did.";
    }
    if (!difference.lost().isEmpty() || lacksKeyColumn(difference)) {
      advice += " To fill the column that you add, change snapshot.version on the source.";
    }
    if (difference.keyDiffers() && !wanted.tableKey().isEmpty() && !lacksKeyColumn(difference)) {
      advice +=
          " If adding the key fails on old rows, empty the mirror first with DELETE FROM %s, since the source is reading the table again. If the sink then reports a gap, change snapshot.version on the source."
              .formatted(sql.quote(mirror.id()));
    }
    if (difference.keyDiffers() && wanted.mode() != WriteMode.MIRROR) {
      advice +=
          " No snapshot brings back deleted rows or old versions, so copy the mirror before you empty it.";
    }
    return advice;
  }

  /** The mirror's rows then have no key, and only a snapshot can bring them back. */
  private boolean lacksKeyColumn(Difference difference) {
    return difference.missing().stream()
        .anyMatch(column -> wanted.tableKey().contains(column.name()));
  }

  private String define(MirrorColumn column) {
    return sql.quote(column.name()) + " " + column.declaration();
  }

  private String alter(TargetTable mirror, String action) {
    return "ALTER TABLE " + sql.quote(mirror.id()) + " " + action;
  }

  private static String script(List<String> statements) {
    return statements.stream().map(statement -> "  " + statement + ";\n").collect(joining());
  }
}
