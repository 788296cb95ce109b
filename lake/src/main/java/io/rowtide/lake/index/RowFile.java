package io.rowtide.lake.index;

import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;

/** A file of rows that never changes, though some of its rows may have been deleted since. */
public interface RowFile {
  /** Takes the rows of a file in order. A row may have more values after those asked for. */
  interface Visitor {
    /** Returns whether to go on. */
    boolean visit(int position, StructLike row);
  }

  /** No other file has it, ever. */
  String location();

  boolean isDeleted(int position);

  /** False only if no row passes. */
  default boolean mayMatch(Expression filter) {
    return true;
  }

  /** Visits the rows, the deleted ones too. It may leave out any that a filter would. */
  void read(Schema projection, Expression filter, Visitor visitor);
}
