package io.rowtide.source.method.extract.spool;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.rowtide.source.method.extract.type.JsonTexts;
import io.rowtide.source.method.extract.type.ValueForm;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Gives a collector the records of JSON. A nested value becomes a JSON column. */
public final class JsonRecords {
  /** Follows the records as they are read. */
  public interface Listener {
    /** Whether a lone object is refused, since it may be an error and not a record. */
    default boolean needsArray() {
      return false;
    }

    /** Takes a plain value outside the records, such as a cursor. Null is the empty text. */
    default void otherValue(String path, String text) {}

    /** Takes a field that is not null. */
    default void field(String name, String text) {}

    /** Follows a record's fields, and comes before its end. */
    default void endRecord() throws ExtractException {}
  }

  private final RecordCollector collector;
  private final List<String> path;
  private final Listener listener;

  /** The path leads from a document's top to its records. */
  public JsonRecords(RecordCollector collector, List<String> path) {
    this(collector, path, new Listener() {});
  }

  public JsonRecords(RecordCollector collector, List<String> path, Listener listener) {
    this.collector = collector;
    this.path = path;
    this.listener = listener;
  }

  /**
   * Reads the documents of a text: one, or one on each line. Where a document's records should be,
   * an object is a single record.
   *
   * @return whether there was a document
   * @throws IOException if the text cannot be had, and not if it is malformed
   */
  public boolean read(Reader text) throws IOException, ExtractException {
    boolean any = false;
    try (JsonParser in = JsonTexts.FACTORY.createParser(text)) {
      try {
        for (; !collector.isFull() && in.nextToken() != null; any = true) {
          if (!find(in, List.of()) && !collector.isFull()) {
            throw collector.refusal(
                "the JSON has no array of records at %s."
                    .formatted(path.isEmpty() ? "its top" : String.join(".", path)),
                ExtractException.set(RecordSettings.RECORDS, "<where the records are>"));
          }
        }
      } catch (StreamConstraintsException vast) {
        collector.beginRecord(in.currentLocation().getLineNr());
        throw collector.tooLarge();
      } catch (JsonProcessingException malformed) {
        // The parser's own message would quote the data.
        JsonLocation at = Objects.requireNonNullElse(malformed.getLocation(), in.currentLocation());
        collector.beginRecord(at.getLineNr());
        throw collector.refusal(
            malformed instanceof JsonEOFException
                ? "the JSON ends too soon."
                : "the JSON is malformed at character %s.".formatted(at.getColumnNr()),
            collector.correct());
      }
    }
    return any;
  }

  /** Reads the value at a path. Returns whether the records were in it. */
  private boolean find(JsonParser in, List<String> at) throws IOException, ExtractException {
    JsonToken token = in.currentToken();
    if (at.equals(path) && token == JsonToken.START_ARRAY) {
      while (!collector.isFull() && in.nextToken() != JsonToken.END_ARRAY) {
        readRecord(in);
      }
      return true;
    } else if (at.equals(path)
        && !listener.needsArray()
        && (token == JsonToken.START_OBJECT || at.isEmpty())) {
      readRecord(in);
      return true;
    } else if (token != JsonToken.START_OBJECT) {
      if (token.isScalarValue()) {
        listener.otherValue(
            String.join(".", at), token == JsonToken.VALUE_NULL ? "" : in.getText());
      }
      in.skipChildren();
      return false;
    }
    boolean found = false;
    while (!collector.isFull() && in.nextToken() == JsonToken.FIELD_NAME) {
      List<String> deeper = new ArrayList<>(at);
      deeper.add(in.currentName());
      in.nextToken();
      found |= find(in, deeper);
    }
    return found;
  }

  private void readRecord(JsonParser in) throws IOException, ExtractException {
    collector.beginRecord(in.currentTokenLocation().getLineNr());
    if (in.currentToken() != JsonToken.START_OBJECT) {
      throw collector.refusal("a record is not a JSON object.", collector.correct());
    }
    while (in.nextToken() == JsonToken.FIELD_NAME) {
      String name = in.currentName();
      int column = collector.fieldColumn(name);
      JsonToken token = in.nextToken();
      if (token != JsonToken.VALUE_NULL) {
        String text = token.isScalarValue() ? in.getText() : JsonTexts.copy(in);
        collector.set(column, text, formOf(token));
        listener.field(name, text);
      }
    }
    listener.endRecord();
    collector.endRecord();
  }

  private static ValueForm formOf(JsonToken token) {
    if (token == JsonToken.VALUE_STRING) {
      return ValueForm.STRING;
    }
    return token.isScalarValue() ? ValueForm.LITERAL : ValueForm.NESTED;
  }
}
