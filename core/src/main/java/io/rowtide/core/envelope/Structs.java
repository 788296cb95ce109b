package io.rowtide.core.envelope;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Makes structs without validating them. {@link Struct#put} checks a nested struct again at every
 * level above it, and a subclass that skipped the check would not equal a plain struct. So values
 * go straight into the struct's private array, and through {@code put} on a worker that has none.
 * That builds an envelope four to five times as fast. Tests check the array on the oldest worker
 * and the newest.
 */
public final class Structs {
  private static final @Nullable VarHandle VALUES = findValues();

  private Structs() {}

  /** The values are in field order, and each is valid for its field. Further fields are null. */
  public static Struct ofValid(Schema schema, @Nullable Object... values) {
    Struct struct = new Struct(schema);
    if (VALUES != null) {
      System.arraycopy(values, 0, (Object[]) VALUES.get(struct), 0, values.length);
    } else {
      for (int i = 0; i < values.length; i++) {
        struct.put(schema.fields().get(i), values[i]);
      }
    }
    return struct;
  }

  private static @Nullable VarHandle findValues() {
    try {
      return MethodHandles.privateLookupIn(Struct.class, MethodHandles.lookup())
          .findVarHandle(Struct.class, "values", Object[].class);
    } catch (ReflectiveOperationException | SecurityException inaccessible) {
      return null;
    }
  }
}
