package io.rowtide.lake.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.SerializedString;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.lake.type.LakeTypeRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * An object on each line. Booleans, whole numbers, finite floats and arrays are JSON's own. All
 * else is text: readers would round a decimal, and could not tell JSON's null from NULL.
 */
final class JsonLinesCodec extends TextCodec {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  JsonLinesCodec(FileLayout layout) {
    super(layout);
  }

  @Override
  int headerBytes() {
    return 0;
  }

  @Override
  public UnaryOperator<Object> encoder(ColumnType from, String type) {
    UnaryOperator<Object> whole = super.encoder(from, type);
    if (from.kind() != Kind.ARRAY || !LakeTypeRules.parse(type, 0).isListType()) {
      return whole;
    }
    UnaryOperator<Object> element = super.encoder(from.requireElement(), type);
    return cell ->
        cell instanceof List<?> list
            ? list.stream().map(each -> each == null ? null : element.apply(each)).toList()
            : whole.apply(cell);
  }

  @Override
  public Writer write(Path file) throws IOException {
    SerializedString[] names =
        layout.names().stream().map(SerializedString::new).toArray(SerializedString[]::new);
    Type[] types =
        layout.fields().stream().map(it -> LakeTypeRules.parse(it.type(), 0)).toArray(Type[]::new);
    long namesBytes = layout.names().stream().mapToLong(name -> name.length() + 5).sum();
    JsonGenerator json = JSON.createGenerator(layout.compression().write(file));
    return new Writer() {
      private long bytes;

      @Override
      public void write(@Nullable Object[] row) throws IOException {
        json.writeStartObject();
        for (int at = 0; at < names.length; at++) {
          json.writeFieldName(names[at]);
          writeValue(json, row[at], types[at]);
          bytes += TextCodec.bytes(row[at]);
        }
        json.writeEndObject();
        json.writeRaw('\n');
        bytes += namesBytes;
      }

      @Override
      public long bytes() {
        return bytes;
      }

      @Override
      public void close() throws IOException {
        json.close();
      }
    };
  }

  private static void writeValue(JsonGenerator json, @Nullable Object value, Type type)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof List<?> elements) {
      json.writeStartArray();
      for (Object element : elements) {
        writeValue(json, element, type.asListType().elementType());
      }
      json.writeEndArray();
    } else if (isBare((String) value, type)) {
      json.writeRawValue((String) value);
    } else {
      json.writeString((String) value);
    }
  }

  private static boolean isBare(String text, Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> text.equals("true") || text.equals("false");
      // Readers would take -0 for a whole number, which has no sign at zero.
      case INTEGER, LONG, FLOAT, DOUBLE -> isNumber(text) && !text.equals("-0");
      default -> false;
    };
  }

  @Override
  public Reader read(Path file) throws IOException {
    List<String> names = layout.names();
    JsonParser json = JSON.createParser(layout.compression().read(file));
    return new Reader() {
      @Override
      public @Nullable Object @Nullable [] next() throws IOException {
        if (json.nextToken() == null) {
          return null;
        }
        @Nullable Object[] row = new Object[names.size()];
        for (int at = 0; json.nextToken() == JsonToken.FIELD_NAME; at++) {
          String name = json.currentName();
          json.nextToken();
          row[names.get(at).equals(name) ? at : names.indexOf(name)] = readValue(json);
        }
        return row;
      }

      @Override
      public void close() throws IOException {
        json.close();
      }
    };
  }

  private static @Nullable Object readValue(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.START_ARRAY) {
      return json.currentToken() == JsonToken.VALUE_NULL ? null : json.getText();
    }
    List<@Nullable Object> elements = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      elements.add(readValue(json));
    }
    return elements;
  }
}
