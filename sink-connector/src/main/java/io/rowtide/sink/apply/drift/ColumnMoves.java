package io.rowtide.sink.apply.drift;

import static java.util.stream.Collectors.toCollection;

import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.Alteration.Action;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.TargetTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The renames that give a mirror's columns the names of their successors, and that move a dropped
 * column aside if another wants its name.
 *
 * <p>DDL commits apart from the ledger, so a task may die between the two. No name is therefore
 * given to a second column until the ledger has recorded that the first has left it. The mirror's
 * names alone then show which renames have run, even in a swap.
 */
final class ColumnMoves {
  private final NamingRules names;
  private final List<SchemaColumn> recorded;
  private final Set<String> wanted;
  private final String spare;

  /** The mirror's spelling of each of its columns, by the column's identity. */
  private final Map<String, String> present = new HashMap<>();

  private final Map<SchemaColumn, String> destinations = new LinkedHashMap<>();
  private final Map<SchemaColumn, String> places = new HashMap<>();
  private final List<List<Alteration>> rounds = new ArrayList<>();
  private Optional<String> obstacle = Optional.empty();

  /**
   * Plans for the columns of one schema version.
   *
   * @param wantedNames those of the new shape's columns
   */
  ColumnMoves(
      TargetTable table,
      int version,
      List<SchemaColumn> recorded,
      Map<SchemaColumn, SchemaColumn> successors,
      Collection<String> wantedNames,
      NamingRules names) {
    this.names = names;
    this.recorded = recorded;
    wanted = identities(wantedNames);
    spare = "_rowtide_renaming_" + version;
    table.columns().keySet().forEach(name -> present.put(names.columnIdentity(name), name));
    Set<String> taken = identities(recorded.stream().map(SchemaColumn::mirrorName).toList());
    for (SchemaColumn column : recorded) {
      String name = column.mirrorName();
      SchemaColumn successor = successors.get(column);
      String destination =
          successor != null
              ? successor.mirrorName()
              : isWanted(name) ? names.fit(name + "_dropped_" + version) : name;
      destinations.put(column, destination);
      boolean hasLeft = !same(name, destination) && (!has(name) || successor == null);
      places.put(column, name);
      for (String place : hasLeft ? List.of(destination, spare) : List.<String>of()) {
        if (has(place) && (!has(name) || place.equals(destination)) && taken.add(identity(place))) {
          places.put(column, place);
          break;
        }
      }
    }
    order();
  }

  /** The name that a recorded column has in the end. */
  String destination(SchemaColumn column) {
    return Objects.requireNonNull(destinations.get(column));
  }

  /** All that are left, in order. */
  List<Alteration> all() {
    return rounds.stream().flatMap(List::stream).toList();
  }

  /** Those that can run now, if there is nothing {@link #toRecord}. */
  List<Alteration> next() {
    return rounds.isEmpty() ? List.of() : rounds.get(0);
  }

  /** A column of the mirror's own that has a name which a rename needs. */
  Optional<String> obstacle() {
    return obstacle;
  }

  /** The columns as they now lie, if the ledger must have that before the mirror is altered. */
  Optional<List<SchemaColumn>> toRecord() {
    if (recorded.stream().noneMatch(this::hasMadeWay)) {
      return Optional.empty();
    }
    return Optional.of(
        recorded.stream()
            .filter(column -> has(place(column)) || !hasMadeWay(column))
            .map(column -> column.named(place(column)))
            .toList());
  }

  private boolean hasMadeWay(SchemaColumn column) {
    String name = column.mirrorName();
    return isWanted(name)
        && !same(name, destination(column))
        && (!has(name) || !same(name, place(column)));
  }

  private void order() {
    Map<String, String> left = new LinkedHashMap<>();
    destinations.forEach(
        (column, destination) -> {
          String from = present.get(identity(place(column)));
          if (from != null && !same(from, destination)) {
            left.put(from, destination);
          }
        });
    Set<String> taken = identities(present.values());
    while (!left.isEmpty()) {
      List<Alteration> round = new ArrayList<>();
      left.forEach(
          (from, to) -> {
            if (!taken.contains(identity(to))) {
              round.add(new Alteration(Action.RENAME_COLUMN, from, to));
            }
          });
      if (round.isEmpty()) {
        Set<String> moving = identities(left.keySet());
        obstacle = left.values().stream().filter(to -> !moving.contains(identity(to))).findFirst();
        if (obstacle.isPresent()) {
          rounds.clear();
          return;
        }
        // The names go round in a circle, so one column waits under a spare name.
        String first = left.keySet().iterator().next();
        round.add(new Alteration(Action.RENAME_COLUMN, first, spare));
        left.put(spare, Objects.requireNonNull(left.get(first)));
      }
      for (Alteration rename : round) {
        left.remove(rename.column());
        taken.remove(identity(rename.column()));
        taken.add(identity(rename.argument()));
      }
      rounds.add(round);
    }
  }

  private String place(SchemaColumn column) {
    return Objects.requireNonNull(places.get(column));
  }

  private boolean has(String name) {
    return present.containsKey(identity(name));
  }

  private boolean isWanted(String name) {
    return wanted.contains(identity(name));
  }

  private boolean same(String one, String other) {
    return identity(one).equals(identity(other));
  }

  private String identity(String name) {
    return names.columnIdentity(name);
  }

  private Set<String> identities(Collection<String> all) {
    return all.stream().map(this::identity).collect(toCollection(HashSet::new));
  }
}
