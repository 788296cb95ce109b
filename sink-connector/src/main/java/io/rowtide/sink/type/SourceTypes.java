package io.rowtide.sink.type;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.SourceTypeQuirk;

/** What a source's declaration says that its kind does not. */
public final class SourceTypes {
  private SourceTypes() {}

  public static boolean isOfMySql(ColumnType type) {
    return type.has(SourceTypeQuirk.ZERO_DATES);
  }

  public static boolean hasOwnOffset(ColumnType type) {
    return type.hasOwnOffset();
  }
}
