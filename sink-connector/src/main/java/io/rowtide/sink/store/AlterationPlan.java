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
    return all(action).stream().map(Alteration::column).toList();
  }

  public List<Alteration> all(Alteration.Action action) {
    return alterations.stream().filter(alteration -> alteration.action() == action).toList();
  }

  /** Whether it changes a column that stays, with its values and what the user has added to it. */
  public boolean altersInPlace() {
    return has(Alteration.Action.RENAME_COLUMN)
        || has(Alteration.Action.WIDEN_COLUMN)
        || has(Alteration.Action.ALLOW_NULL);
  }
}
