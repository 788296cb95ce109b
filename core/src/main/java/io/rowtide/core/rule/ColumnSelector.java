package io.rowtide.core.rule;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * {@code [<schema>.]<table>.<column>}, where each part is a name or a glob as in a {@link
 * TablePattern}. One that chooses whole tables has the column {@code *}.
 */
public final class ColumnSelector {
  /** A stray character would keep a name from ever matching, so it needs quotes. */
  static final String PART = "(?:\"(?:[^\"]++|\"\")++\"|[\\p{L}\\p{M}\\p{N}_$*?-]++)";

  private static final Pattern PARTS = Pattern.compile(PART);

  private final String text;
  private final String schema;
  private final String table;
  private final String column;

  private ColumnSelector(String text, List<String> parts) {
    this.text = text;
    schema = parts.size() == 3 ? parts.get(0) : "*";
    table = parts.get(parts.size() - 2);
    column = parts.get(parts.size() - 1);
  }

  static ColumnSelector ofColumns(String text) {
    return new ColumnSelector(text, parts(text));
  }

  /** Refuses a glob for the column. */
  static ColumnSelector ofOneColumn(String text) {
    ColumnSelector selector = ofColumns(text);
    selector.columnName();
    return selector;
  }

  static ColumnSelector ofTables(String text) {
    return new ColumnSelector(text, parts(text + ".*"));
  }

  private static List<String> parts(String text) {
    return PARTS.matcher(text).results().map(MatchResult::group).toList();
  }

  /** A part as the name that it spells. */
  public static String name(String part) {
    if (!PARTS.matcher(part).matches() || rank(part) < 2) {
      throw new IllegalArgumentException(
          "'%s' is not a column's name. Put one that holds spaces or signs in double quotes."
              .formatted(part));
    }
    return TablePattern.unquoted(part);
  }

  public boolean matches(TableId id) {
    return TablePattern.matches(schema, id.schema()) && TablePattern.matches(table, id.name());
  }

  public boolean matches(TableId id, String columnName) {
    return matches(id) && matchesColumn(columnName);
  }

  /** Whether it would match a column of that name, if it were in one of its tables. */
  public boolean matchesColumn(String columnName) {
    return TablePattern.matches(column, columnName);
  }

  public boolean namesTable() {
    return rank(table) == 2;
  }

  /** Whether no table of another schema can match. */
  public boolean namesOneTable() {
    return namesTable() && rank(schema) == 2;
  }

  public boolean namesColumn() {
    return rank(column) == 2;
  }

  /** Whether it takes every column of its tables, and so says nothing about any name. */
  public boolean takesAllColumns() {
    return rank(column) == 0;
  }

  /** Whether it would match this column if the column were in one of its own tables. */
  public boolean matchesElsewhere(TableId id, String columnName) {
    return !takesAllColumns() && !matches(id) && matchesColumn(columnName);
  }

  /** The column's name or glob, as it was typed. */
  public String columnText() {
    return column;
  }

  /** The column's name, which must not be a glob. */
  public String columnName() {
    return name(column);
  }

  /** Higher for one that is more exact about the column, then the table, then the schema. */
  public int exactness() {
    return 9 * rank(column) + 3 * rank(table) + rank(schema);
  }

  /** Whether a topic would spell the tables that it names as it does. */
  public boolean fitsTopicName() {
    return (schema + table).matches("[\\w*?\"-]+");
  }

  private static int rank(String part) {
    if (!TablePattern.isGlob(part)) {
      return 2;
    }
    return part.replace("*", "").isEmpty() ? 0 : 1;
  }

  @Override
  public String toString() {
    return text;
  }
}
