package io.rowtide.core.envelope;

import io.rowtide.core.change.Literal;
import io.rowtide.core.change.Shape;
import io.rowtide.core.type.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import org.apache.kafka.connect.errors.DataException;

/**
 * A key field cannot be null, so a literal in a key needs a value beside its text. It is one that
 * no real key has, lest another consumer take it for a different row.
 */
final class KeyPlaceholders {
  /** Finer than any database's decimals. */
  private static final int IMPOSSIBLE_SCALE = 1 << 16;

  private KeyPlaceholders() {}

  static Object of(Literal literal, Shape shape, int index) {
    ColumnType type = shape.columns().get(index).type();
    int tag = literal.text().hashCode() & Integer.MAX_VALUE;
    return switch (type.kind()) {
      case DECIMAL ->
          new BigDecimal(
              BigInteger.TEN.pow(type.precision()).add(BigInteger.valueOf(tag)), type.scale());
      case VARIABLE_DECIMAL -> BigDecimal.valueOf(tag, IMPOSSIBLE_SCALE);
      case DATE -> Integer.MIN_VALUE + 1 + (tag >> 1);
      case TIME, TIMESTAMP -> Long.MIN_VALUE + tag;
      // Odd, and a real one is a multiple of 100.
      case NANO_TIMESTAMP -> Long.MIN_VALUE + 1 + 2L * tag;
      case ARRAY -> Collections.nCopies(1 + (tag & 0xff), null);
      default ->
          throw new DataException(
              "Key column %s of %s holds a value that an event's key cannot. Key the table on other columns with key.columns."
                  .formatted(shape.columns().get(index).name(), shape.table()));
    };
  }
}
