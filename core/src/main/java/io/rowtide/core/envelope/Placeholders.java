package io.rowtide.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Debezium's stand-ins for a value that the log left out. */
final class Placeholders {
  static final String TEXT = "__debezium_unavailable_value";

  private static final byte[] BYTES = TEXT.getBytes(UTF_8);
  private static final String HSTORE = "{\"%1$s\":\"%1$s\"}".formatted(TEXT);
  private static final List<Integer> INTS = TEXT.chars().boxed().toList();
  private static final List<Long> LONGS = TEXT.chars().asLongStream().boxed().toList();
  private static final List<String> UUIDS = List.of(UUID.nameUUIDFromBytes(BYTES).toString());

  private Placeholders() {}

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
}
