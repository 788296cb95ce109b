package io.rowtide.sink.masking;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.core.rule.Rule;
import io.rowtide.core.rule.TransformRules;
import io.rowtide.core.rule.TransformType;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.RowPredicate.Test;
import io.rowtide.sink.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A source's rules for columns that its table no longer has, as the events' labels give them. */
record SourceMasks(MirrorStore store, TableId mirror, Shape shape, Map<String, String> labels) {
  /** The types that masks give, as the ledger records them. */
  private static final Set<String> MASKED_TYPES = Set.of("string", "character varying(64)");

  /**
   * Whether a kept column has values that a rule would have hidden. One that was masked before it
   * was dropped has none. If the events have another column of its name, that one's label decides.
   *
   * @param names those that it may have had as it left the source
   */
  boolean miss(SchemaColumn kept, List<String> names) throws StoreException {
    if (shape.columns().stream().anyMatch(column -> column.name().equals(kept.sourceName()))) {
      return false;
    }
    for (String key : labels.keySet()) {
      Optional<Rule> rule = MaskHeader.masksIn(key).flatMap(masks -> hiding(masks, names));
      if (rule.isPresent() && store.hasRow(mirror, unmasked(kept, labelOf(rule.get())))) {
        return true;
      }
    }
    return false;
  }

  private Optional<Rule> hiding(String masks, List<String> names) {
    TransformRules rules = TransformRules.parse(TransformType.MASK, setting -> masks);
    return rules.ruleFor(shape.table(), names).filter(rules::hides);
  }

  /** Such as {@code last:4} for {@code last(4)}. A hash's has no mark, since any secret will do. */
  private static String labelOf(Rule rule) {
    String[] parts = rule.action().split("[()]", -1);
    return parts[0].strip().toLowerCase(Locale.ROOT) + ":" + (parts.length > 1 ? parts[1] : "");
  }

  private static RowPredicate unmasked(SchemaColumn kept, String label) {
    return MaskedValues.givesText(label) && MASKED_TYPES.contains(kept.sourceType())
        ? new RowPredicate(Test.UNLIKE, kept.mirrorName(), MaskedValues.pattern(label))
        : new RowPredicate(Test.NOT_NULL, kept.mirrorName(), "");
  }
}
