package io.rowtide.lake.iceberg.ddl;

import static java.util.stream.Collectors.toMap;

import io.rowtide.core.change.TableId;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One statement's change to a table. It can be worded in Spark SQL, and read back from those words,
 * so that a lake needs no Spark to have a remedy carried out.
 *
 * @param names the columns, and then the texts, as the statement has them. NULL is an empty one.
 * @param type as Iceberg prints it; empty if the statement has none
 */
public record TableChange(TableId table, Verb verb, List<String> names, String type) {
  /** Each with its words, in which ? is a column, ! a text, # the type, and @ the table. */
  enum Verb {
    ADD_COLUMN("ALTER TABLE @ ADD COLUMN ? #"),
    ADD_COLUMN_AFTER("ALTER TABLE @ ADD COLUMN ? # AFTER ?"),
    DROP_COLUMN("ALTER TABLE @ DROP COLUMN ?"),
    RENAME_COLUMN("ALTER TABLE @ RENAME COLUMN ? TO ?"),
    PROMOTE_COLUMN("ALTER TABLE @ ALTER COLUMN ? TYPE #"),
    ALLOW_NULL("ALTER TABLE @ ALTER COLUMN ? DROP NOT NULL"),
    DROP_KEY("ALTER TABLE @ DROP IDENTIFIER FIELDS ?", "?"),
    SET_KEY("ALTER TABLE @ SET IDENTIFIER FIELDS ?", "?"),
    SET_PROPERTY("ALTER TABLE @ SET TBLPROPERTIES (! = !)"),
    COPY_COLUMN("UPDATE @ SET ? = CAST(? AS #)"),
    MOVE_CELLS("UPDATE @ SET ? = ? WHERE ? = !", "? = ?"),
    DELETE_ROWS("DELETE FROM @");

    private final String words;

    /** What can come several times, with commas between. */
    private final String repeated;

    Verb(String words) {
      this(words, "");
    }

    Verb(String words, String repeated) {
      this.words = words;
      this.repeated = repeated;
    }

    private String words(int names) {
      int times = repeated.isEmpty() ? 0 : (names - places(words)) / places(repeated);
      return times <= 0
          ? words
          : words.replace(repeated, repeated + (", " + repeated).repeat(times));
    }

    private static int places(String text) {
      return text.replaceAll("[^?!]", "").length();
    }
  }

  private static final Pattern PLACE = Pattern.compile("[?!#@]");
  private static final Pattern NAME =
      Pattern.compile("`((?:[^`]|``)*+)`|'((?:[^'\\\\]|\\\\.)*+)'|(?<== )NULL");
  private static final Pattern TYPE =
      Pattern.compile("(?<=` |TYPE |AS )(?:array<)?[a-z_]+(?:\\(\\d+, \\d+\\))?>?");
  private static final Map<String, String> SPARK_TYPES =
      Map.of(
          "list",
          "array",
          "long",
          "bigint",
          "timestamp",
          "timestamp_ntz",
          "timestamptz",
          "timestamp");

  TableChange(TableId table, Verb verb, String... names) {
    this(table, verb, List.of(names), "");
  }

  /** Reads what {@link #sql} wrote; empty for any other statement. */
  public static Optional<TableChange> parse(String sql) {
    List<String> names =
        NAME.matcher(sql)
            .results()
            .map(
                name ->
                    name.group(1) != null
                        ? name.group(1).replace("``", "`")
                        : Objects.requireNonNullElse(name.group(2), "").replaceAll("\\\\(.)", "$1"))
            .toList();
    Matcher type = TYPE.matcher(NAME.matcher(sql).replaceAll("``"));
    String declared =
        type.find()
            ? respell(
                type.group(),
                SPARK_TYPES.entrySet().stream()
                    .collect(toMap(Map.Entry::getValue, Map.Entry::getKey)))
            : "";
    return Stream.of(Verb.values())
        .filter(
            verb ->
                names.size() >= 2 && Verb.places(verb.words(names.size() - 2)) == names.size() - 2)
        .map(
            verb ->
                new TableChange(
                    new TableId(names.get(0), names.get(1)),
                    verb,
                    names.subList(2, names.size()),
                    declared))
        .filter(change -> change.sql().equals(sql))
        .findAny();
  }

  public String sql() {
    Iterator<String> next = names.iterator();
    return PLACE
        .matcher(verb.words(names.size()))
        .replaceAll(
            place ->
                Matcher.quoteReplacement(
                    switch (place.group()) {
                      case "@" -> quote(table);
                      case "#" -> sparkType(type);
                      case "!" -> "'" + next.next().replaceAll("['\\\\]", "\\\\$0") + "'";
                      default -> quote(next.next());
                    }));
  }

  public static String quote(TableId table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  public static String quote(String name) {
    return name.isEmpty() ? "NULL" : "`" + name.replace("`", "``") + "`";
  }

  static String sparkType(String type) {
    return respell(type, SPARK_TYPES);
  }

  private static String respell(String type, Map<String, String> words) {
    return Pattern.compile("[a-z_]+")
        .matcher(type)
        .replaceAll(word -> words.getOrDefault(word.group(), word.group()));
  }
}
