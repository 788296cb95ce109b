package io.rowtide.source.engine.mysql.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the user may do. Only SHOW GRANTS has what comes through roles. */
record MySqlGrants(List<Grant> grants) {
  /** A null schema or table is any. */
  record Grant(List<String> privileges, @Nullable String schema, @Nullable String table) {
    boolean covers(String privilege, TableId object) {
      return (privileges.contains(privilege) || privileges.contains("ALL PRIVILEGES"))
          && (schema == null
              || (table == null
                  ? object.schema().matches(pattern(schema))
                  : schema.equals(object.schema()) && table.equals(object.name())));
    }
  }

  private static final String NAME = "(?:\\*|`((?:[^`]|``)+)`)";
  private static final Pattern GRANT =
      Pattern.compile("GRANT (.+?) ON " + NAME + "\\." + NAME + " TO ");

  private static final Pattern LIKE_CHARACTER = Pattern.compile("\\\\?(.)");

  static MySqlGrants read(Connection connection) throws SQLException {
    List<Grant> grants = new ArrayList<>();
    for (String line : Sql.texts(connection, "SHOW GRANTS")) {
      Matcher grant = GRANT.matcher(line);
      if (grant.lookingAt()) {
        grants.add(
            new Grant(
                List.of(grant.group(1).split(", ?")),
                unquoted(grant.group(2)),
                unquoted(grant.group(3))));
      }
    }
    return new MySqlGrants(grants);
  }

  boolean allow(TableId object, String... privileges) {
    return Stream.of(privileges)
        .allMatch(privilege -> grants.stream().anyMatch(grant -> grant.covers(privilege, object)));
  }

  boolean allowEverywhere(String privilege) {
    return grants.stream()
        .anyMatch(grant -> grant.schema() == null && grant.covers(privilege, new TableId("", "")));
  }

  private static @Nullable String unquoted(@Nullable String name) {
    return name == null ? null : name.replace("``", "`");
  }

  /** A grant on a whole schema names it by a LIKE pattern. */
  private static String pattern(String like) {
    StringBuilder regex = new StringBuilder();
    for (Matcher next = LIKE_CHARACTER.matcher(like); next.find(); ) {
      regex.append(
          switch (next.group()) {
            case "%" -> ".*";
            case "_" -> ".";
            default -> Pattern.quote(next.group(1));
          });
    }
    return regex.toString();
  }
}
