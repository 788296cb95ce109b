package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * The table beside a mirror in which a full refresh gathers its rows. Each shard has its own. The
 * ledger counts the rows, so that a loss is noticed.
 */
public final class RefreshTable {

  private final TargetSession session;
  private final TableId id;

  public RefreshTable(TargetSession session, TableId mirror, Optional<Shard> shard) {
    this.session = session;
    String name =
        session.ledgerName(mirror)
            + shard.map(each -> "_" + Digest.hex(12, each.value())).orElse("");
    id =
        new TableId(
            mirror.schema(), session.dialect().names().fit(NamingRules.REFRESH_PREFIX + name));
  }

  public TableId id() {
    return id;
  }

  /** The DDL that removes it. */
  public String drop() {
    return "DROP TABLE IF EXISTS " + session.quote(id);
  }

  /** The DDL that makes it, with the mirror's types. */
  public String create(TargetTable mirror, MirrorSchema schema) {
    SqlStatements sql = session.sql();
    StringJoiner columns = new StringJoiner(", ");
    Map<String, String> types = types(mirror, schema);
    types.forEach((name, type) -> columns.add(sql.quote(name) + " " + type));
    List<String> key = schema.key().isEmpty() ? List.of(MetadataColumns.SEQ) : schema.key();
    Map<String, String> keyTypes = new LinkedHashMap<>();
    key.forEach(name -> keyTypes.put(name, Objects.requireNonNull(types.get(name))));
    return "CREATE TABLE %s (%s, %s)%s"
        .formatted(sql.quote(id), columns, sql.primaryKey(keyTypes), sql.tableOptions());
  }

  /**
   * The table, if it is there and can take more rows. It must have the columns that it would be
   * given now, but for those that another shard has since widened in the mirror.
   */
  public Optional<TargetTable> find(TargetTable mirror, MirrorSchema schema) throws SQLException {
    Map<String, String> types = types(mirror, schema);
    TypeRules rules = session.dialect().types();
    return session
        .catalog()
        .inspect(id)
        .filter(table -> table.columns().keySet().equals(types.keySet()))
        .filter(
            table ->
                schema.columns().stream()
                    .allMatch(
                        column -> {
                          String type =
                              Objects.requireNonNull(table.columns().get(column.name())).type();
                          return type.equals(types.get(column.name()))
                              || (schema.shard().isPresent() && rules.holds(type, column));
                        }));
  }

  public long count() throws SQLException {
    return Sql.one(
        session.connection(), "SELECT count(*) FROM " + session.quote(id), row -> row.getLong(1));
  }

  private static Map<String, String> types(TargetTable mirror, MirrorSchema schema) {
    Map<String, String> types = new LinkedHashMap<>();
    for (MirrorColumn column : schema.columns()) {
      types.put(column.name(), Objects.requireNonNull(mirror.columns().get(column.name())).type());
    }
    return types;
  }
}
