package io.rowtide.sink.apply.drift;

import static java.util.stream.Collectors.toSet;

import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which of the source's columns a mirror keeps in {@code _rescued}. */
final class RescuePlanner {
  private RescuePlanner() {}

  /**
   * The schema to write by. A column that was rescued stays so under any policy until a person adds
   * it to the mirror, since old rows would have NULL in it.
   *
   * @param mirror null if it is yet to be made
   */
  static MirrorSchema plan(
      MirrorSchema plain,
      @Nullable TargetTable mirror,
      List<SchemaColumn> last,
      DriftPolicy policy,
      TypeRules types) {
    boolean asked = policy == DriftPolicy.RESCUE;
    if (mirror == null) {
      return asked ? plain.rescuing(Set.of(), types) : plain;
    }
    Set<String> before =
        last.stream()
            .filter(column -> column.mirrorName().equals(MetadataColumns.RESCUED))
            .map(SchemaColumn::sourceName)
            .collect(toSet());
    Set<String> rescued = new HashSet<>();
    for (SchemaColumn column : plain.version()) {
      if (before.contains(column.sourceName())
          && !column.inKey()
          && !mirror.columns().containsKey(column.mirrorName())) {
        rescued.add(column.mirrorName());
      }
    }
    if (!asked && rescued.isEmpty() && !mirror.columns().containsKey(MetadataColumns.RESCUED)) {
      return plain;
    }
    SchemaDifference difference =
        SchemaDifference.between(mirror, last, plain.rescuing(Set.copyOf(rescued), types), types);
    // Where the table blocks anyway, a new column may be an old one renamed.
    if (asked && difference.onlyAdds()) {
      difference.added().stream()
          .map(MirrorColumn::name)
          .filter(name -> !plain.isOwn(name))
          .forEach(rescued::add);
    }
    return plain.rescuing(rescued, types);
  }
}
