package io.rowtide.source.catalog;

import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * The changes to some table which, through foreign keys, can change another with no sign in the
 * stream. Its {@code toString}, with the names in it, is part of stored fingerprints.
 *
 * @param columns those whose new values it hands on, in lower case
 */
public record Cascade(boolean onDelete, Set<String> columns) {
  public static final Cascade NONE = new Cascade(false, Set.of());

  public Cascade {
    columns = Collections.unmodifiableSet(new TreeSet<>(columns));
  }

  public Cascade or(Cascade other) {
    Set<String> both = new TreeSet<>(columns);
    both.addAll(other.columns);
    return new Cascade(onDelete || other.onDelete, both);
  }

  public boolean watches(String column) {
    return columns.contains(column.toLowerCase(Locale.ROOT));
  }
}
