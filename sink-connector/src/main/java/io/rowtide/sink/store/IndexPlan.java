package io.rowtide.sink.store;

import io.rowtide.core.change.TableId;
import java.util.Map;

/**
 * The indexes that a mirror is to have. Any other of the sink's making is to go.
 *
 * @param indexes each one's columns in order, with their types, by an id of eight hexadecimal
 *     digits. One that has no columns is kept if it is there, and is not made.
 */
public record IndexPlan(TableId mirror, Map<String, Map<String, String>> indexes) {
  /** Begins the name of each index that the sink makes. */
  public static final String PREFIX = "_rowtide_index_";
}
