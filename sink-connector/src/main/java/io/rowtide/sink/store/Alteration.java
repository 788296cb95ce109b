package io.rowtide.sink.store;

/**
 * One change to a mirror's definition. The plan's schema has the types and the key.
 *
 * @param column empty unless the action concerns one column
 * @param argument the new name of a renamed column, or the new type of a widened one; else empty
 */
public record Alteration(Action action, String column, String argument) {
  /** A plan has its alterations in this order. */
  public enum Action {
    CREATE_TABLE,
    /** Advice that a new table's column is not worth compressing, which a store may ignore. */
    STORE_UNCOMPRESSED,
    RENAME_COLUMN,
    DELETE_ROWS,
    /** Those with NULL in the schema's key, and all but one of those that share a key. */
    DELETE_CLASHING_ROWS,
    DROP_COLUMN,
    ADD_COLUMN,
    /** To a type that holds every value of the old one. All else about the column stays. */
    WIDEN_COLUMN,
    RETYPE_COLUMN,
    ALLOW_NULL,
    /** The schema's key, or none, takes the place of the table's. */
    REPLACE_KEY
  }

  public Alteration(Action action, String column) {
    this(action, column, "");
  }

  public Alteration(Action action) {
    this(action, "");
  }
}
