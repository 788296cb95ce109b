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
  /** Takes a value outside the records, such as a page's cursor. */
  public interface OtherValues {
    /** The parser is at a value that is no object, and must be left there or at its end. */
    void accept(List<String> path, JsonParser value) throws IOException;
  }

  /** Follows the records as they are read. */
  public interface Listener {
    /** Takes a field that is not null. */
    default void field(String name, String text) {}

    /** Follows a record's fields, and comes before its end. */
    default void endRecord() throws ExtractException {}
  }

  private final RecordCollector collector;
  private final List<String> path;
  private final Listener listener;
  private final OtherValues others;

  /** The path leads from a document's top to its records. */
  public JsonRecords(
      RecordCollector collector, List<String> path, Listener listener, OtherValues others) {
    this.collector = collector;
    this.path = path;
    this.listener = listener;
    this.others = others;
  }

  /**
   * Reads the documents of a text: one, or one on each line. Where a document's records should be,
   * an object is a single record.
   *
   * @throws IOException if the text cannot be had, and not if it is malformed
   */
  public void read(Reader text) throws IOException, ExtractException {
    try (JsonParser in = JsonTexts.FACTORY.createParser(text)) {
      try {
        while (!collector.isFull() && in.nextToken() != null) {
          if (!find(in, List.of()) && !collector.isFull()) {
            throw collector.refusal(
                "the JSON has no array or object at %s.".formatted(String.join(".", path)),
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
  }

  /** Reads the value at a path. Returns whether the records were in it. */
  private boolean find(JsonParser in, List<String> at) throws IOException, ExtractException {
    JsonToken token = in.currentToken();
    if (at.equals(path) && token == JsonToken.START_ARRAY) {
      while (!collector.isFull() && in.nextToken() != JsonToken.END_ARRAY) {
        readRecord(in);
      }
      return true;
    } else if (at.equals(path) && (token == JsonToken.START_OBJECT || at.isEmpty())) {
      readRecord(in);
      return true;
    } else if (token != JsonToken.START_OBJECT) {
      others.accept(at, in);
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
