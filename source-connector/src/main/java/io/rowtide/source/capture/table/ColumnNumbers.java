package io.rowtide.source.capture.table;

import static io.rowtide.core.change.ColumnId.HASH_LENGTH;

import io.rowtide.core.change.ColumnId;
import io.rowtide.source.catalog.TableColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The name under which each column of a table was last emitted, by the catalog's number for it. A
 * database gives numbers in rising order, and none twice. An offset has little room, so the names
 * are short hashes.
 */
final class ColumnNumbers {
  /** For a number that no column had when the catalog was read. An older change may have it. */
  private static final String UNSEEN = "*" + "-".repeat(HASH_LENGTH - 1);

  /** For one that no change from now on can have. */
  private static final String DROPPED = "*".repeat(HASH_LENGTH);

  /** The table's identity comes first, so that an index is a column's number. */
  private final List<String> hashes = new ArrayList<>();

  private ColumnNumbers() {}

  /** Empty if the catalog does not number the columns. */
  static ColumnNumbers of(TableColumns catalog) {
    ColumnNumbers numbers = new ColumnNumbers();
    if (catalog.isNumbered()) {
      numbers.put(0, catalog.identity());
      numbers.noteUnseen(catalog);
    }
    return numbers;
  }

  static ColumnNumbers parse(String text) {
    ColumnNumbers numbers = new ColumnNumbers();
    for (int end = HASH_LENGTH; end <= text.length(); end += HASH_LENGTH) {
      numbers.hashes.add(text.substring(end - HASH_LENGTH, end));
    }
    return numbers;
  }

  String text() {
    return String.join("", hashes);
  }

  boolean isEmpty() {
    return hashes.isEmpty();
  }

  /** A table that is made anew numbers its columns anew. */
  boolean areOf(TableColumns catalog) {
    return catalog.isNumbered()
        ? !isEmpty() && hashes.get(0).equals(ColumnId.hashOf(catalog.identity()))
        : isEmpty();
  }

  /**
   * The numbers of a shape's columns, with zero for one that cannot be told. The log has no
   * numbers, and may have names that no check of the catalog has seen.
   *
   * @param captured the catalog's columns that are not excluded
   */
  int[] find(List<String> names, TableColumns catalog, List<String> captured) {
    Map<String, Integer> byName = new HashMap<>();
    catalog.columns().forEach(column -> byName.put(column.name(), column.number()));
    if (names.equals(captured)) {
      return names.stream().mapToInt(name -> byName.getOrDefault(name, 0)).toArray();
    }
    Set<Integer> present = Set.copyOf(byName.values());
    boolean whole = captured.size() == byName.size();
    int[] found = new int[names.size()];
    int highest = 0;
    for (int i = 0; i < found.length; i++) {
      int now = byName.getOrDefault(names.get(i), 0);
      int then = 1 + hashes.subList(1, hashes.size()).indexOf(ColumnId.hashOf(names.get(i)));
      // After one number comes the next, if that has not been dropped even by now.
      int next = numberAfter(highest);
      boolean follows = whole && (i == 0 || found[i - 1] != 0) && present.contains(next);
      int number = now != 0 && now == then ? now : follows ? next : then != 0 ? then : now;
      if (number > highest) {
        found[i] = number;
        highest = number;
      }
    }
    return found;
  }

  /** Takes the catalog's names for the numbers that have none. They get no id. */
  void noteUnseen(TableColumns catalog) {
    for (TableColumns.Entry column : catalog.columns()) {
      if (catalog.isNumbered() && hashOf(column.number()).equals(UNSEEN)) {
        put(column.number(), column.name());
      }
    }
  }

  /** Notes the name that a column is emitted under. If that is news, returns an id for it. */
  Optional<String> note(int number, String name, long lineage) {
    if (number == 0 || hashOf(number).equals(ColumnId.hashOf(name))) {
      return Optional.empty();
    }
    String id = nextId(number, lineage);
    put(number, name);
    return Optional.of(id);
  }

  /**
   * The id that a column with none would get under another name. After a failover that lost a
   * column, the next one has its number, but not its lineage.
   */
  String nextId(int number, long lineage) {
    String earlier = hashOf(number);
    return earlier.equals(UNSEEN) || earlier.equals(DROPPED)
        ? ColumnId.added(hashes.get(0), number, lineage)
        : ColumnId.renamedFrom(earlier);
  }

  void forgetDropped(TableColumns catalog) {
    Set<Integer> present =
        catalog.columns().stream().map(TableColumns.Entry::number).collect(Collectors.toSet());
    for (int number = 1; number < hashes.size(); number++) {
      if (!present.contains(number)) {
        hashes.set(number, DROPPED);
      }
    }
  }

  private String hashOf(int number) {
    return number < hashes.size() ? hashes.get(number) : UNSEEN;
  }

  private int numberAfter(int number) {
    int next = number + 1;
    while (next < hashes.size() && hashes.get(next).equals(DROPPED)) {
      next++;
    }
    return next;
  }

  private void put(int number, String name) {
    while (hashes.size() <= number) {
      hashes.add(UNSEEN);
    }
    hashes.set(number, ColumnId.hashOf(name));
  }
}
