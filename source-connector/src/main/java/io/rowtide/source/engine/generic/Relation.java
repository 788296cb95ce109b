package io.rowtide.source.engine.generic;

import io.rowtide.core.change.TableId;

/**
 * Something that rows can be selected from.
 *
 * @param from what follows FROM, but for the alias
 */
record Relation(TableId id, String from, Origin origin) {
  /** The schema that stands in where a database has none. */
  static final String NO_SCHEMA = "main";

  /** Whatever a catalog lists that is no plain table counts as a view. */
  enum Origin {
    TABLE,
    VIEW,
    QUERY
  }
}
