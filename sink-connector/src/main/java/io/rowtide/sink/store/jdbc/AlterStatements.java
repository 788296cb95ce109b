package io.rowtide.sink.store.jdbc;

import static io.rowtide.sink.store.MetadataColumns.CURRENT;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  private final Map<String, String> renames = new LinkedHashMap<>();

  private AlterStatements(AlterationPlan plan, SqlStatements sql) {
    this.plan = plan;
    this.sql = sql;
    wanted = plan.schema();
    id = plan.table().id();
    plan.alterations().stream()
        .filter(alteration -> alteration.action() == Action.RENAME_COLUMN)
        .forEach(rename -> renames.put(rename.column(), rename.newName()));
    mirror = plan.table().renamed(renames);
  }

  public static List<String> of(AlterationPlan plan, SqlStatements sql) {
    AlterStatements statements = new AlterStatements(plan, sql);
    return plan.has(Action.CREATE_TABLE) ? statements.create() : statements.alter();
  }

  private List<String> create() {
    StringJoiner parts = new StringJoiner(", ");
    wanted.columns().forEach(column -> parts.add(define(column)));
    if (wanted.tableKey().isEmpty()) {
      standInKey().ifPresent(parts::add);
    } else {
      parts.add(sql.primaryKey(keyTypes()));
    }
    List<String> statements = new ArrayList<>();
    statements.add("CREATE TABLE %s (%s)%s".formatted(sql.quote(id), parts, sql.tableOptions()));
    if (wanted.mode() == WriteMode.HISTORY) {
      sql.indexFlagged(id, wanted.key(), CURRENT).ifPresent(statements::add);
    }
    return statements;
  }

  private List<String> alter() {
    List<String> statements = new ArrayList<>();
    renames.forEach((from, to) -> statements.add(sql.renameColumn(id, from, to)));
    if (plan.has(Action.DELETE_ROWS)) {
      statements.add("DELETE FROM " + sql.quote(id));
    } else if (plan.has(Action.DELETE_CLASHING_ROWS)) {
      statements.addAll(deleteClashingRows());
    }
    boolean keyHinders =
        (sql.has(SqlFeature.KEY_HINDERS_RETYPE)
                && columns(Action.RETYPE_COLUMN).stream().anyMatch(MirrorColumn::inKey))
            || (sql.has(SqlFeature.KEY_HINDERS_DROP) && plan.has(Action.DROP_COLUMN));
    statements.addAll(
        plan.has(Action.REPLACE_KEY) || keyHinders ? rekey() : alterColumns(Set.of()));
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
    columns(Action.RETYPE_COLUMN).stream()
        .filter(column -> leaving.contains(column.name()))
        .forEach(column -> statements.add(retype(mirror.allowingNull(column.name()), column)));
    return statements;
  }

  private List<String> alterColumns(Set<String> leavingKey) {
    List<String> statements = new ArrayList<>();
    plan.columns(Action.DROP_COLUMN).forEach(name -> statements.add(drop(name)));
    columns(Action.ADD_COLUMN).forEach(column -> statements.add(sql.addColumn(id, define(column))));
    columns(Action.RETYPE_COLUMN).stream()
        .filter(column -> !leavingKey.contains(column.name()))
        .forEach(column -> statements.add(retype(mirror, column)));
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
      boolean kept = !plan.columns(Action.RETYPE_COLUMN).contains(name);
      key.put(name, existing != null && kept ? existing.type() : wanted.column(name).declaration());
    }
    return key;
  }

  private List<MirrorColumn> columns(Action action) {
    return plan.columns(action).stream().map(wanted::column).toList();
  }

  private String retype(TargetTable table, MirrorColumn column) {
    return sql.about(table).retype(id, column.name(), column.declaration());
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
