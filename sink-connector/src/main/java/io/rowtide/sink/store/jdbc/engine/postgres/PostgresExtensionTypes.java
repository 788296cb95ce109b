package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.type.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types of a database's extensions that keep the text which a source gives them. */
final class PostgresExtensionTypes {
  /** A type as an event or the catalog writes it: any schema, its name, modifiers and brackets. */
  private static final Pattern PARTS =
      Pattern.compile("(?s)(?:.+\\.)?(\\w+)((?:\\(\\w{1,30}(?:,\\d{1,6})?\\))?)((?:\\[])?)");

  /** Each has its schema before it, unless the search path finds it. */
  private static final String INSTALLED =
      """
      SELECT t.typname, format_type(t.oid, NULL)
      FROM (VALUES ('citext', 'citext'), ('hstore', 'hstore'),
                   ('ltree', 'ltree'), ('ltree', 'lquery'), ('ltree', 'ltxtquery'),
                   ('vector', 'vector'), ('vector', 'halfvec'), ('vector', 'sparsevec'),
                   ('postgis', 'geometry'), ('postgis', 'geography')) AS known (extension, type)
        JOIN pg_extension x ON x.extname = known.extension
        JOIN pg_type t ON t.typname = known.type AND t.typnamespace = x.extnamespace
      WHERE has_schema_privilege(x.extnamespace, 'USAGE') AND has_type_privilege(t.oid, 'USAGE')""";

  private Map<String, String> installed = Map.of();

  void refresh(Connection connection) throws SQLException {
    installed = Sql.map(connection, INSTALLED, row -> row.getString(1), row -> row.getString(2));
  }

  /** A source's type in this database's words, if an extension here has it. */
  Optional<String> declare(ColumnType type) {
    Matcher parts = PARTS.matcher(type.detail());
    return type.declarationIn(PostgresDatabase.ENGINE).isPresent() && parts.matches()
        ? Optional.ofNullable(installed.get(parts.group(1)))
            .map(name -> name + parts.group(2) + parts.group(3))
        : Optional.empty();
  }

  /** Whether a column is of the source's extension type, with the same modifiers or none. */
  static boolean holds(String existing, ColumnType type) {
    Matcher column = PARTS.matcher(existing);
    Matcher source = PARTS.matcher(type.detail());
    return type.declarationIn(PostgresDatabase.ENGINE).isPresent()
        && column.matches()
        && source.matches()
        && column.group(1).equals(source.group(1))
        && column.group(3).equals(source.group(3))
        && (column.group(2).isEmpty() || column.group(2).equals(source.group(2)));
  }

  /** A type's name without its schema. */
  static String unqualified(String type) {
    return type.substring(type.lastIndexOf('.') + 1);
  }

  /**
   * Whether it takes values for equal that the source may tell apart. Which letters citext folds
   * depends on the database's locale, and a poll can send bob before it deletes Bob.
   */
  static boolean isLoose(ColumnType type) {
    return type.detail().startsWith("citext");
  }
}
