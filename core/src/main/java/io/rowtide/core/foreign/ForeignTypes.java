package io.rowtide.core.foreign;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Picks the column type for a field that Rowtide did not write. */
public final class ForeignTypes {
  private ForeignTypes() {}

  /** Null where the field is read as one of Rowtide's own would be. */
  public static @Nullable ForeignType of(Schema schema, String engine, String label) {
    return schema.type() == Schema.Type.INT8
        ? new ForeignType(ColumnType.of(Kind.INT16), value -> ((Byte) value).shortValue())
        : null;
  }
}
