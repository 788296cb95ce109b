package io.rowtide.sink.apply.drift;

import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.TransformState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What bears on a plan, besides the events' shape and the mirror.
 *
 * @param version the shape that the events' partition last applied, or zero
 * @param seq the {@code _seq} that it last applied
 * @param labels the events' hidden columns; see {@link MaskHeader}
 * @param chained whether the events are those of a Rowtide source
 * @param shared whether other partitions write to the mirror, each at its own pace
 */
public record DriftContext(
    int version,
    long seq,
    TransformState transforms,
    Map<String, String> labels,
    boolean chained,
    boolean shared) {

  /** For a shape from the source's catalog, with no events. */
  public static DriftContext at(int version) {
    return new DriftContext(
        version, 0, new TransformState(null, 0, List.of()), Map.of(), true, false);
  }

  DriftContext with(TransformState next) {
    return new DriftContext(version, seq, next, labels, chained, shared);
  }

  /** Whether the events hide a column of that name, or earlier ones did. */
  boolean hides(String name) {
    return labels.containsKey(name)
        || transforms.columns().stream()
            .anyMatch(column -> column.name().equals(name) && !column.label().isEmpty());
  }

  /** The mirror's columns that may have values from before a mask or an exclusion. */
  List<String> exposed() {
    return transforms.pending().stream().map(HiddenColumn::mirrorName).toList();
  }

  /** Why a column that has left the events may have been hidden, and not dropped. */
  Optional<String> doubtOfDrop() {
    if (!chained) {
      return Optional.of("Another producer's records do not say if it was dropped or hidden.");
    }
    return transforms.staleSeq() != 0 || excludesNewName()
        ? Optional.of("What is hidden has changed too, so it may not have been dropped.")
        : Optional.empty();
  }

  /** Whether these are the first events to exclude some name that the mirror never had. */
  private boolean excludesNewName() {
    return transforms.columns().stream()
        .anyMatch(
            column -> column.isExcluded() && column.mirrorName().isEmpty() && column.since() > seq);
  }
}
