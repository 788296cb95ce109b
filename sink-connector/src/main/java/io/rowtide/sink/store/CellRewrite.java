package io.rowtide.sink.store;

import io.rowtide.core.type.Kind;
import org.jspecify.annotations.Nullable;

/** A change to the cells of one column in a mirror's old rows. A mirror may lack the column. */
public sealed interface CellRewrite {
  String column();

  /** A cell's new text. */
  interface Replacement {
    /** Takes the row's {@code _seq}, and whether the row is marked deleted. */
    @Nullable String apply(String text, long seq, boolean deleted);
  }

  /** Replaces each text or JSON cell. A cell whose row has no {@code _seq} becomes NULL. */
  record Replace(String column, Kind kind, Replacement replacement) implements CellRewrite {}

  /** Sets the cell to NULL in rows below one {@code _seq}, and in deleted rows up to another. */
  record Erase(String column, long below, long deletedUpTo) implements CellRewrite {}
}
