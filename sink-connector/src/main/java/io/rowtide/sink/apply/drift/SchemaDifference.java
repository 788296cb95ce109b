package io.rowtide.sink.apply.drift;

import static java.util.stream.Collectors.toSet;

import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How a mirror falls short of a schema. Columns that only the mirror ever had are no part of it,
 * unless they would refuse every insert.
 *
 * @param added new in the source, or the sink's own
 * @param lost in the source all along, but no longer in the mirror
 * @param narrow of a type in the mirror that cannot hold the source's
 * @param removed no longer in the source, but still in the mirror
 * @param kept the same, where the column is to stay
 * @param unfilled the mirror's own, NOT NULL and with no default
 */
record SchemaDifference(
    List<MirrorColumn> added,
    List<MirrorColumn> lost,
    List<MirrorColumn> narrow,
    List<String> removed,
    List<String> kept,
    List<String> unfilled,
    boolean keyDiffers) {

  static SchemaDifference between(
      TargetTable mirror, List<SchemaColumn> last, MirrorSchema wanted, TypeRules types) {
    Set<String> before = last.stream().map(SchemaColumn::mirrorName).collect(toSet());
    List<MirrorColumn> added = new ArrayList<>();
    List<MirrorColumn> lost = new ArrayList<>();
    List<MirrorColumn> narrow = new ArrayList<>();
    for (MirrorColumn column : wanted.columns()) {
      TargetTable.Column existing = mirror.columns().get(column.name());
      if (existing == null) {
        (before.contains(column.name()) ? lost : added).add(column);
      } else if (!types.holds(existing.type(), column)) {
        narrow.add(column);
      }
    }
    Set<String> now = wanted.columns().stream().map(MirrorColumn::name).collect(toSet());
    List<String> removed = new ArrayList<>();
    List<String> unfilled = new ArrayList<>();
    mirror
        .columns()
        .forEach(
            (name, column) -> {
              if (!now.contains(name) && before.contains(name)) {
                removed.add(name);
              } else if (!now.contains(name) && column.required()) {
                unfilled.add(name);
              }
            });
    Set<String> key = Set.copyOf(wanted.tableKey());
    boolean keyDiffers =
        key.isEmpty()
            ? last.stream().anyMatch(SchemaColumn::inKey)
                && mirror.keys().stream()
                    .anyMatch(unique -> unique.primary() && before.containsAll(unique.columns()))
            : mirror.keys().stream().noneMatch(unique -> unique.columns().equals(key));
    return new SchemaDifference(added, lost, narrow, removed, List.of(), unfilled, keyDiffers);
  }

  /** The difference if some of the removed columns stay. */
  SchemaDifference keeping(Predicate<String> stays) {
    return new SchemaDifference(
        added,
        lost,
        narrow,
        removed.stream().filter(stays.negate()).toList(),
        removed.stream().filter(stays).toList(),
        unfilled,
        keyDiffers);
  }

  boolean onlyAdds() {
    return lost.isEmpty()
        && narrow.isEmpty()
        && removed.isEmpty()
        && (kept.isEmpty() || added.isEmpty())
        && unfilled.isEmpty()
        && !keyDiffers;
  }

  /** The mirror's columns that must be retyped or dropped. */
  List<String> altered() {
    return Stream.concat(narrow.stream().map(MirrorColumn::name), removed.stream()).toList();
  }

  boolean onlyAlters() {
    return added.isEmpty() && lost.isEmpty() && unfilled.isEmpty() && !keyDiffers;
  }

  List<MirrorColumn> missing() {
    List<MirrorColumn> missing = new ArrayList<>(lost);
    missing.addAll(added);
    return missing;
  }

  /** The differences in words. */
  List<String> causes(TargetTable mirror, MirrorSchema wanted) {
    List<String> causes = new ArrayList<>();
    Stream.concat(removed.stream(), kept.stream())
        .forEach(name -> causes.add("column %s is gone from the source".formatted(name)));
    added.stream()
        .filter(column -> !wanted.isOwn(column.name()))
        .forEach(column -> causes.add("column %s is new in the source".formatted(column.name())));
    lost.forEach(
        column -> causes.add("column %s is gone from the mirror".formatted(column.name())));
    for (MirrorColumn column : narrow) {
      String existing = Objects.requireNonNull(mirror.columns().get(column.name())).type();
      causes.add(
          "column %s is %s, and must hold %s"
              .formatted(column.name(), existing, column.declaration()));
    }
    unfilled.forEach(
        name -> causes.add("column %s needs a value, and the source has none".formatted(name)));
    if (keyDiffers) {
      causes.add(
          wanted.tableKey().isEmpty()
              ? "the source no longer has a key"
              : "its key is not (%s)".formatted(String.join(", ", wanted.tableKey())));
    }
    return causes;
  }
}
