package io.rowtide.sink.store.jdbc;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.IndexPlan;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect.Existing;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect.Hindrance;
import io.rowtide.sink.store.jdbc.dialect.IndexDialect.State;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Writes the DDL that brings a mirror's indexes into line. The catalog is the only record of them,
 * so any task can take the work up again, and the sink knows its own by their names.
 */
final class IndexStatements {
  private static final Pattern OWN = Pattern.compile(IndexPlan.PREFIX + "\\p{XDigit}{8}_\\w*");

  /** The alterations that leave a table's columns as they are. */
  private static final Set<Alteration.Action> HARMLESS =
      Set.of(
          Alteration.Action.CREATE_TABLE,
          Alteration.Action.ADD_COLUMN,
          Alteration.Action.DELETE_ROWS,
          Alteration.Action.DELETE_CLASHING_ROWS);

  private final TargetSession session;
  private final IndexDialect dialect;
  private final TableId mirror;
  private final List<Existing> existing;

  IndexStatements(TargetSession session, IndexDialect dialect, TableId mirror) throws SQLException {
    this.session = session;
    this.dialect = dialect;
    this.mirror = mirror;
    existing = dialect.list(mirror);
  }

  /** The DDL that drops those of the sink's indexes which would make some alterations fail. */
  static List<String> clearingWayFor(AlterationPlan plan, TargetSession session)
      throws SQLException {
    Optional<IndexDialect> dialect = session.dialect().indexes();
    if (dialect.isEmpty()
        || plan.alterations().stream().allMatch(each -> HARMLESS.contains(each.action()))) {
      return List.of();
    }
    IndexStatements statements = new IndexStatements(session, dialect.get(), plan.table().id());
    return statements.dropping(index -> statements.hinders(index, plan));
  }

  boolean isBuilding() {
    return existing.stream().anyMatch(index -> isOwn(index) && index.state() == State.BUILDING);
  }

  /** The drops come first, since an index may be what makes writes fail. */
  List<String> of(IndexPlan plan) throws SQLException {
    Set<Existing> kept = new HashSet<>();
    Map<String, Map<String, String>> missing = new LinkedHashMap<>();
    plan.indexes()
        .forEach(
            (id, types) -> {
              List<String> columns = List.copyOf(types.keySet());
              List<Existing> serving =
                  existing.stream().filter(index -> serves(index, id, columns)).toList();
              kept.addAll(serving);
              if (serving.isEmpty() && !columns.isEmpty()) {
                missing.put(id, types);
              }
            });
    List<String> statements = new ArrayList<>(dropping(index -> !kept.contains(index)));
    for (Map.Entry<String, Map<String, String>> index : missing.entrySet()) {
      String name = freeName(index.getKey(), index.getValue().keySet(), kept);
      statements.add(dialect.create(mirror, name, index.getValue()));
    }
    return statements;
  }

  /** An index that a failed build has left is of no use, and still slows or refuses writes. */
  List<String> droppingBroken() {
    return dropping(index -> index.state() == State.BROKEN);
  }

  private List<String> dropping(Predicate<Existing> unwanted) {
    return existing.stream()
        .filter(IndexStatements::isOwn)
        .filter(unwanted)
        .map(index -> dialect.drop(mirror, index.name()))
        .toList();
  }

  private boolean serves(Existing index, String id, List<String> columns) {
    List<String> has = identities(index.columns());
    List<String> wanted = identities(columns);
    if (index.state() == State.BROKEN) {
      return false;
    } else if (!isOwn(index)) {
      return index.state() == State.ORDINARY && Collections.indexOfSubList(has, wanted) == 0;
    }
    return (has.isEmpty() || wanted.isEmpty())
        ? index.name().startsWith(IndexPlan.PREFIX + id)
        : has.equals(wanted);
  }

  private boolean hinders(Existing index, AlterationPlan plan) {
    if (dialect.hindrance() == Hindrance.EVERY_CHANGE) {
      return true;
    }
    Map<String, String> before = new LinkedHashMap<>();
    Map<String, String> after = new LinkedHashMap<>();
    for (String column : index.columns()) {
      String name = nameAfter(column, plan);
      if (identities(plan.columns(Alteration.Action.DROP_COLUMN)).contains(identity(name))) {
        return true;
      }
      plan.table()
          .columns()
          .forEach(
              (each, its) -> {
                if (identity(each).equals(identity(column))) {
                  before.put(column, its.type());
                  after.put(column, its.type());
                }
              });
      plan.columns(Alteration.Action.RETYPE_COLUMN).stream()
          .filter(retyped -> identity(retyped).equals(identity(name)))
          .forEach(retyped -> after.put(column, plan.schema().column(retyped).declaration()));
      plan.all(Alteration.Action.WIDEN_COLUMN).stream()
          .filter(widened -> identity(widened.column()).equals(identity(name)))
          .forEach(widened -> after.put(column, widened.argument()));
    }
    return !after.equals(before)
        && (dialect.hindrance() == Hindrance.EVERY_RETYPE
            || !dialect.takes(List.copyOf(after.values()))
            || !dialect.create(mirror, "", before).equals(dialect.create(mirror, "", after)));
  }

  private String nameAfter(String column, AlterationPlan plan) {
    return plan.alterations().stream()
        .filter(each -> each.action() == Alteration.Action.RENAME_COLUMN)
        .filter(rename -> identity(rename.column()).equals(identity(column)))
        .map(Alteration::argument)
        .findFirst()
        .orElse(column);
  }

  /** A mirror that was renamed keeps its indexes' names, which in PostgreSQL are the schema's. */
  private String freeName(String id, Set<String> columns, Set<Existing> kept) throws SQLException {
    String table = session.ledgerName(mirror);
    String readable = table + "_" + String.join("_", columns);
    String plain = readable.replaceAll("\\W", "_");
    String stem = plain.equals(readable) ? plain : plain + "_" + Digest.hex(8, table);
    for (int n = 1; ; n++) {
      String name =
          session
              .dialect()
              .names()
              .fit(IndexPlan.PREFIX + id + "_" + stem + (n == 1 ? "" : "_" + n));
      Optional<Existing> holder =
          existing.stream().filter(index -> index.name().equals(name)).findAny();
      if (holder.isPresent()
          ? !kept.contains(holder.get())
          : !session.exists(new TableId(mirror.schema(), name))) {
        return name;
      }
    }
  }

  private static boolean isOwn(Existing index) {
    return OWN.matcher(index.name()).matches();
  }

  private List<String> identities(List<String> columns) {
    return columns.stream().map(this::identity).toList();
  }

  private String identity(String column) {
    return session.dialect().names().columnIdentity(column);
  }
}
