package io.rowtide.source.engine.mysql;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.source.catalog.Cascade;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the changes that can cascade to a table. InnoDB carries a cascade out below the binlog and
 * the triggers, so neither shows it, nor what it sets off in turn.
 */
final class MySqlForeignKeys {
  /** Empty if the user cannot read the table. */
  interface Definitions {
    Optional<String> of(TableId table) throws SQLException;
  }

  /**
   * What can reach a table.
   *
   * @param whole false if a table on the way could not be read, so that more may lie behind it
   */
  record IncomingCascades(Map<TableId, Cascade> cascades, boolean whole) {}

  private record Key(
      Set<String> columns,
      TableId parent,
      Set<String> referenced,
      String onDelete,
      String onUpdate) {}

  private static final String NAME = "(?:`(?:[^`]|``)*+`|\"(?:[^\"]|\"\")*+\"|[^\\s`\".,()]++)";
  private static final String NAMES = "\\((%1$s(?:, ?%1$s)*+)\\)".formatted(NAME);
  private static final String ACTION =
      "(?: ON %s (CASCADE|SET NULL|SET DEFAULT|RESTRICT|NO ACTION))?";
  private static final Pattern KEY =
      Pattern.compile(
          "FOREIGN KEY %s REFERENCES (?:(%s)\\.)?(%s) ?%s".formatted(NAMES, NAME, NAME, NAMES)
              + ACTION.formatted("DELETE")
              + ACTION.formatted("UPDATE"));
  private static final Pattern ONE_NAME = Pattern.compile(NAME);

  private final Definitions definitions;
  private final Map<TableId, List<Key>> known = new HashMap<>();

  private final Set<TableId> upToDate = new HashSet<>();

  MySqlForeignKeys(Definitions definitions) {
    this.definitions = definitions;
  }

  void forget(TableId table) {
    upToDate.remove(table);
  }

  void forgetAll() {
    upToDate.clear();
  }

  boolean areKnown(TableId table) throws SQLException {
    return keysOf(table).isPresent();
  }

  IncomingCascades reaching(TableId child) throws SQLException {
    Map<TableId, Cascade> found = new TreeMap<>(Comparator.comparing(TableId::toString));
    boolean whole = follow(child, true, column -> true, found);
    return new IncomingCascades(found, whole);
  }

  /** Adds what can delete the table's rows, if that matters, or change the columns that do. */
  private boolean follow(
      TableId table, boolean deletesMatter, Predicate<String> matters, Map<TableId, Cascade> found)
      throws SQLException {
    Optional<List<Key>> keys = keysOf(table);
    boolean whole = keys.isPresent();
    for (Key key : keys.orElse(List.of())) {
      boolean setsColumn = key.columns().stream().anyMatch(matters);
      Cascade more =
          new Cascade(
              key.onDelete().equals("CASCADE") ? deletesMatter : acts(key.onDelete()) && setsColumn,
              acts(key.onUpdate()) && setsColumn ? key.referenced() : Set.of());
      Cascade before = found.getOrDefault(key.parent(), Cascade.NONE);
      Cascade both = before.or(more);
      if (!both.equals(before)) {
        found.put(key.parent(), both);
        whole &= follow(key.parent(), both.onDelete(), both::watches, found);
      }
    }
    return whole;
  }

  private static boolean acts(String action) {
    return action.equals("CASCADE") || action.startsWith("SET");
  }

  private Optional<List<Key>> keysOf(TableId table) throws SQLException {
    if (!upToDate.contains(table)) {
      try {
        Optional<String> text = definitions.of(table);
        known.remove(table);
        if (text.isPresent()) {
          known.put(
              table, KEY.matcher(text.get()).results().map(match -> key(table, match)).toList());
          upToDate.add(table);
        }
      } catch (SQLException failure) {
        // While DDL has it locked, its keys are still the old ones.
        if (failure.getErrorCode() != MySqlDatabase.LOCK_TIMEOUT || !known.containsKey(table)) {
          throw failure;
        }
      }
    }
    return Optional.ofNullable(known.get(table));
  }

  private static Key key(TableId table, MatchResult match) {
    return new Key(
        names(match.group(1)),
        new TableId(
            match.group(2) == null ? table.schema() : unquoted(match.group(2)),
            unquoted(match.group(3))),
        names(match.group(4)),
        Objects.requireNonNullElse(match.group(5), ""),
        Objects.requireNonNullElse(match.group(6), ""));
  }

  private static Set<String> names(String list) {
    return ONE_NAME
        .matcher(list)
        .results()
        .map(name -> unquoted(name.group()).toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  private static String unquoted(String name) {
    String quote = name.substring(0, 1);
    return "`\"".contains(quote)
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name;
  }
}
