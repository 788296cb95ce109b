package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TargetTable.Trait;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The part of T-SQL that defines and alters a mirror. */
abstract class Definitions implements Statements {
  /** Holds a column's new values while its type changes. */
  private static final String SPARE = "_rowtide_retyped";

  private static final Pattern IMPLICIT =
      Pattern.compile("(?!.*binary|image|geo|hier|xml|n?text).*");

  final SqlServerDatabase database;
  final ServerTraits server;

  /** The mirror that the statements are about; null for those that need to know none. */
  final @Nullable TargetTable mirror;

  Definitions(SqlServerDatabase database, ServerTraits server, @Nullable TargetTable mirror) {
    this.database = database;
    this.server = server;
    this.mirror = mirror;
  }

  @Override
  public String quote(String identifier) {
    return database.quote(identifier);
  }

  @Override
  public String literal(String text) {
    return SqlServerDatabase.literal(text);
  }

  @Override
  public String primaryKey(Map<String, String> types) {
    boolean isLong =
        types.values().stream().mapToLong(type -> TypeName.parse(type).stringBytes()).sum()
            > SqlServerTypes.CLUSTERED_KEY_BYTES;
    return "PRIMARY KEY %s(%s)"
        .formatted(isLong ? "NONCLUSTERED " : "", quote(List.copyOf(types.keySet())));
  }

  /** A batch is compiled whole, at which time the columns would still allow NULL. */
  @Override
  public List<String> addKey(TableId table, Map<String, String> types) {
    List<String> statements = new ArrayList<>();
    types.forEach(
        (name, type) -> {
          if (!has(name, Trait.NOT_NULL)) {
            statements.add(alterColumn(table, name, type + " NOT NULL"));
          }
        });
    statements.add(later("ALTER TABLE %s ADD %s".formatted(quote(table), primaryKey(types))));
    return statements;
  }

  @Override
  public String dropKey(TableId table, TargetTable.Key key) {
    return "ALTER TABLE %s DROP CONSTRAINT %s".formatted(quote(table), quote(key.name()));
  }

  @Override
  public boolean keyHindersRetype() {
    return true;
  }

  @Override
  public String addColumn(TableId table, String definition) {
    return "ALTER TABLE %s ADD %s".formatted(quote(table), definition);
  }

  /** The new name is taken as it is, brackets and all. */
  @Override
  public String renameColumn(TableId table, String from, String to) {
    return "EXEC sys.sp_rename %s, %s, 'COLUMN'"
        .formatted(literal(quote(table) + "." + quote(from)), literal(to));
  }

  /** ALTER COLUMN allows NULL unless it is told again not to, and converts only implicitly. */
  @Override
  public String retype(TableId table, String column, String type) {
    String defined = type + (has(column, Trait.NOT_NULL) ? " NOT NULL" : " NULL");
    String old = find(column).map(TargetTable.Column::type).orElse(type);
    TypeName from = TypeName.parse(old);
    TypeName to = TypeName.parse(type);
    if ((from.isBinary() && to.isBinary()) || (isImplicit(from) && isImplicit(to))) {
      return alterColumn(table, column, defined);
    }
    String value = quote(column);
    if (to.isBinary() && !from.collation().isEmpty()) {
      value = "CAST(%s%s AS varchar(max))".formatted(value, inUtf8());
    } else if (from.isBinary() && to.isText()) {
      value = "N'\\x' + LOWER(CONVERT(nvarchar(max), %s, 2))".formatted(value);
    }
    // If the values do not convert, the old column must stay.
    return String.join(
        "; ",
        "SET XACT_ABORT ON",
        "BEGIN TRANSACTION",
        addColumn(table, quote(SPARE) + " " + type),
        later(
            "UPDATE %s SET %s = CAST(%s AS %s)"
                .formatted(quote(table), quote(SPARE), value, TypeName.uncollated(type))),
        "ALTER TABLE %s DROP COLUMN %s".formatted(quote(table), quote(column)),
        renameColumn(table, SPARE, column),
        alterColumn(table, column, defined),
        "COMMIT");
  }

  @Override
  public String allowNull(TargetTable table, String column) {
    String type = Objects.requireNonNull(table.columns().get(column)).type();
    return alterColumn(table.id(), column, type + " NULL");
  }

  private static boolean isImplicit(TypeName type) {
    return IMPLICIT.matcher(type.base()).matches();
  }

  private String inUtf8() {
    return server.hasUtf8() ? " COLLATE " + TypeName.EXACT + "_UTF8" : "";
  }

  private String alterColumn(TableId table, String column, String definition) {
    return "ALTER TABLE %s ALTER COLUMN %s %s".formatted(quote(table), quote(column), definition);
  }

  /** The statement, compiled only when its turn comes. */
  private String later(String statement) {
    return "EXEC (" + literal(statement) + ")";
  }

  boolean has(String name, Trait trait) {
    return find(name).map(TargetTable.Column::traits).orElse(Set.of()).contains(trait);
  }

  Optional<TargetTable.Column> find(String name) {
    Map<String, TargetTable.Column> columns = Objects.requireNonNull(mirror).columns();
    return Optional.ofNullable(columns.get(name))
        .or(
            () ->
                columns.keySet().stream()
                    .filter(other -> server.caseless() && other.equalsIgnoreCase(name))
                    .findAny()
                    .map(columns::get));
  }
}
