package io.rowtide.sink.store.jdbc;

import static io.rowtide.sink.store.MetadataColumns.CURRENT;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** Writes the DDL that carries out a plan. */
public final class AlterStatements {
  private final AlterationPlan plan;
  private final MirrorSchema wanted;
  private final SqlStatements sql;
  private final TableId id;

  /** The mirror once its columns have their new names. */
  private final TargetTable mirror;

  private final List<Alteration> renames;

  /** The new type of each column that is widened or retyped. */
  private final Map<String, String> newTypes = new LinkedHashMap<>();

  private AlterStatements(AlterationPlan plan, SqlStatements sql) {
    this.plan = plan;
    this.sql = sql;
    wanted = plan.schema();
    id = plan.table().id();
    renames = plan.all(Action.RENAME_COLUMN);
    TargetTable renamed = plan.table();
    for (Alteration rename : renames) {
      renamed = renamed.renamed(Map.of(rename.column(), rename.argument()));
    }
    mirror = renamed;
    plan.all(Action.WIDEN_COLUMN).forEach(each -> newTypes.put(each.column(), each.argument()));
    columns(Action.RETYPE_COLUMN).forEach(each -> newTypes.put(each.name(), each.declaration()));
  }

  public static List<String> of(AlterationPlan plan, SqlStatements sql) {
    AlterStatements statements = new AlterStatements(plan, sql);
    return plan.has(Action.CREATE_TABLE) ? statements.create() : statements.alter();
  }

  private List<String> create() {
    StringJoiner parts = new StringJoiner(", ");
    wanted.columns().stream()
        .sorted(Comparator.comparing(column -> !wanted.isShardColumn(column.name())))
        .forEach(column -> parts.add(define(column)));
    if (wanted.tableKey().isEmpty()) {
      standInKey().ifPresent(parts::add);
    } else {
      parts.add(sql.primaryKey(keyTypes()));
    }
    List<String> statements = new ArrayList<>();
    statements.add("CREATE TABLE %s (%s)%s".formatted(sql.quote(id), parts, sql.tableOptions()));
    for (MirrorColumn column : columns(Action.STORE_UNCOMPRESSED)) {
      sql.storeUncompressed(id, column.name(), column.declaration()).ifPresent(statements::add);
    }
    wanted
        .shard()
        .filter(unused -> wanted.key().isEmpty())
        .flatMap(shard -> sql.indexShards(id, shard.column()))
        .ifPresent(statements::add);
    if (wanted.mode() == WriteMode.HISTORY) {
      sql.indexFlagged(id, wanted.key(), CURRENT).ifPresent(statements::add);
    }
    return statements;
  }

  private List<String> alter() {
    List<String> statements = new ArrayList<>();
    renames.forEach(each -> statements.add(sql.renameColumn(id, each.column(), each.argument())));
    if (plan.has(Action.DELETE_ROWS)) {
      statements.add("DELETE FROM " + sql.quote(id));
    } else if (plan.has(Action.DELETE_CLASHING_ROWS)) {
      statements.addAll(deleteClashingRows());
    }
    boolean keyHinders =
        (sql.has(SqlFeature.KEY_HINDERS_RETYPE)
                && newTypes.keySet().stream().map(wanted::column).anyMatch(MirrorColumn::inKey))
            || (sql.has(SqlFeature.KEY_HINDERS_DROP) && plan.has(Action.DROP_COLUMN));
    if (plan.has(Action.REPLACE_KEY) || keyHinders) {
      statements.addAll(rekey());
    } else if (plan.has(Action.WIDEN_COLUMN)) {
      // Each statement may copy the whole table.
      statements.addAll(sql.atOnce(id, alterColumns(Set.of())));
    } else {
      statements.addAll(alterColumns(Set.of()));
    }
    return statements;
  }

  /** MySQL lets a DELETE read its own table only through a derived one. */
  private List<String> deleteClashingRows() {
    String nulls =
        wanted.key().stream().map(name -> sql.quote(name) + " IS NULL").collect(joining(" OR "));
    return List.of(
        "DELETE FROM %s WHERE %s".formatted(sql.quote(id), nulls),
        "DELETE FROM %1$s WHERE _seq IN (SELECT _seq FROM (SELECT _seq, ROW_NUMBER() OVER (PARTITION BY %2$s ORDER BY _seq) AS place FROM %1$s) numbered WHERE place > 1)"
            .formatted(sql.quote(id), sql.quote(wanted.key())));
  }

  /** Alters the columns while the table has no primary key. */
  private List<String> rekey() {
    List<String> rekeying = new ArrayList<>();
    Set<String> leaving = new TreeSet<>();
    for (TargetTable.Key key : mirror.keys()) {
      if (key.primary()) {
        rekeying.add(sql.dropKey(id, key));
        leaving.addAll(key.columns());
      }
    }
    leaving.removeAll(Set.copyOf(wanted.tableKey()));
    for (String name : leaving) {
      if (name.equals(MetadataColumns.STAND_IN_KEY)) {
        rekeying.add(drop(name));
      } else if (!plan.columns(Action.DROP_COLUMN).contains(name)) {
        rekeying.add(sql.allowNull(mirror, name));
      }
    }
    rekeying.addAll(alterColumns(leaving));
    if (wanted.tableKey().isEmpty()) {
      standInKey().ifPresent(column -> rekeying.add(sql.addColumn(id, column)));
    } else {
      rekeying.addAll(sql.about(mirror).addKey(id, keyTypes()));
    }
    List<String> statements = new ArrayList<>(sql.atOnce(id, rekeying));
    // One statement cannot change a column twice.
    newTypes.keySet().stream()
        .filter(leaving::contains)
        .forEach(name -> statements.add(retype(mirror.allowingNull(name), name)));
    return statements;
  }

  private List<String> alterColumns(Set<String> leavingKey) {
    List<String> statements = new ArrayList<>();
    plan.columns(Action.DROP_COLUMN).forEach(name -> statements.add(drop(name)));
    columns(Action.ADD_COLUMN).forEach(column -> statements.add(sql.addColumn(id, define(column))));
    newTypes.keySet().stream()
        .filter(name -> !leavingKey.contains(name))
        .forEach(name -> statements.add(retype(mirror, name)));
    plan.columns(Action.ALLOW_NULL).stream()
        .filter(name -> !leavingKey.contains(name))
        .forEach(name -> statements.add(sql.allowNull(mirror, name)));
    return statements;
  }

  /** The key's columns in order, each with the type that it keeps, or else is given. */
  private Map<String, String> keyTypes() {
    Map<String, String> key = new LinkedHashMap<>();
    for (String name : wanted.tableKey()) {
      TargetTable.Column existing = mirror.columns().get(name);
      String type = existing == null ? wanted.column(name).declaration() : existing.type();
      key.put(name, newTypes.getOrDefault(name, type));
    }
    return key;
  }

  private List<MirrorColumn> columns(Action action) {
    return plan.columns(action).stream().map(wanted::column).toList();
  }

  private String retype(TargetTable table, String column) {
    String type = Objects.requireNonNull(newTypes.get(column));
    return plan.columns(Action.WIDEN_COLUMN).contains(column)
        ? sql.about(table).widen(id, column, type)
        : sql.about(table).retype(id, column, type);
  }

  private Optional<String> standInKey() {
    return sql.standInKey().map(type -> sql.quote(MetadataColumns.STAND_IN_KEY) + " " + type);
  }

  private String define(MirrorColumn column) {
    return sql.quote(column.name()) + " " + column.declaration();
  }

  private String drop(String column) {
    return "ALTER TABLE %s DROP COLUMN %s".formatted(sql.quote(id), sql.quote(column));
  }
}
