package io.rowtide.source.method.extract.type;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.StringWriter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** JSON within the limits of a record. Numbers keep their digits. */
public final class JsonTexts {
  public static final int MOST_NESTING = 500;

  /** Of a field, and also of a whole record. */
  public static final int MOST_CHARS = 32 << 20;

  public static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MOST_NESTING)
                  .maxStringLength(MOST_CHARS)
                  .build())
          .build();

  private JsonTexts() {}

  /** The value that a parser is at, with no spaces. It leaves the parser at the value's end. */
  public static String copy(JsonParser in) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = in.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
        if (text.getBuffer().length() > MOST_CHARS) {
          throw new StreamConstraintsException("The value is too long");
        }
      } while (depth > 0 && in.nextToken() != null);
    }
    return text.toString();
  }

  static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** Returns the text, if it is one JSON value. */
  static String checked(String text) {
    try (JsonParser in = FACTORY.createParser(text)) {
      if (in.nextToken() == null || in.skipChildren().nextToken() != null) {
        throw new IllegalArgumentException();
      }
      return text;
    } catch (IOException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }

  static void forEachElement(String array, Consumer<@Nullable String> consumer) {
    try (JsonParser in = FACTORY.createParser(checked(array))) {
      in.nextToken();
      for (JsonToken token; (token = in.nextToken()) != JsonToken.END_ARRAY; ) {
        consumer.accept(
            token == JsonToken.VALUE_NULL ? null : token.isScalarValue() ? in.getText() : copy(in));
      }
    } catch (IOException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }
}
