package io.rowtide.sink.store;

import java.util.List;

/**
 * The alterations that give a mirror a schema.
 *
 * @param table the mirror before them; one with no columns if it is to be created
 */
public record AlterationPlan(TargetTable table, MirrorSchema schema, List<Alteration> alterations)
    implements TargetRemedy {
  public boolean has(Alteration.Action action) {
    return !columns(action).isEmpty();
  }

  /** The columns that an action is applied to. */
  public List<String> columns(Alteration.Action action) {
    return alterations.stream()
        .filter(alteration -> alteration.action() == action)
        .map(Alteration::column)
        .toList();
  }
}
