package io.rowtide.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.Change;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Debezium's stand-ins for a value that the log left out. */
final class UnavailableValues {
  static final String TEXT = "__debezium_unavailable_value";

  /** The header of the insert that ends a key change. */
  static final String OLD_KEY = "__debezium.oldkey";

  private static final byte[] BYTES = TEXT.getBytes(UTF_8);
  private static final String HSTORE = "{\"%1$s\":\"%1$s\"}".formatted(TEXT);
  private static final List<Integer> INTS = TEXT.chars().boxed().toList();
  private static final List<Long> LONGS = TEXT.chars().asLongStream().boxed().toList();
  private static final List<String> UUIDS = List.of(UUID.nameUUIDFromBytes(BYTES).toString());

  private UnavailableValues() {}

  /** Null if the type has none. */
  static @Nullable Object of(ColumnType type) {
    if (type.kind() == Kind.ARRAY) {
      return ofArray(type.requireElement());
    } else if (type.kind() == Kind.BYTES) {
      return BYTES.clone();
    }
    return type.kind().connectType() == Schema.Type.STRING ? TEXT : null;
  }

  private static @Nullable Object ofArray(ColumnType elementType) {
    return switch (elementType.kind()) {
      case INT32, DATE -> INTS;
      case INT64 -> LONGS;
      case UUID -> UUIDS;
      default -> {
        Object element = of(elementType);
        yield element == null ? null : List.of(element);
      }
    };
  }

  static boolean matches(@Nullable Object cell, ColumnType type) {
    if (cell instanceof String text) {
      return text.equals(TEXT) || (type.kind() == Kind.JSON && text.equals(HSTORE));
    } else if (cell instanceof byte[] bytes) {
      return Arrays.equals(bytes, BYTES);
    }
    return cell instanceof List<?> elements
        && (elements.equals(ofArray(type.requireElement()))
            || (elements.size() == 1 && matches(elements.get(0), type.requireElement())));
  }

  /**
   * Debezium sends a key change as a delete and an insert, and reads no value back for it. And in
   * an array that has no placeholder it writes NULL, unless the old row was logged.
   */
  static void refuseLostValues(Change change, String engine) {
    boolean mayOmit =
        change.op() == Op.UPDATE
            && change.before() == null
            && engine.equals(PostgresDatabase.ENGINE);
    if (!mayOmit && change.op() != Op.INSERT) {
      return;
    }
    List<Column> columns = change.shape().columns();
    for (int i = 0; i < columns.size(); i++) {
      Object cell = change.row().cell(i);
      ColumnType type = columns.get(i).type();
      if (!mayOmit && cell == Unchanged.CELL) {
        throw lost(change, i, "changed its key, and has Debezium's placeholder");
      } else if (mayOmit && cell == null && type.kind() == Kind.ARRAY && of(type) == null) {
        throw lost(
            change, i, "was updated, and has a NULL that may stand for a large, unchanged array");
      }
    }
  }

  private static DataException lost(Change change, int column, String what) {
    return new DataException(
        "A row of %s %s in column %s. Give the source table REPLICA IDENTITY FULL, so that Debezium has such values, and then snapshot it again."
            .formatted(change.shape().table(), what, change.shape().columns().get(column).name()));
  }
}
