package io.rowtide.sink.store.jdbc.engine.postgres;

import static io.rowtide.sink.settings.SinkSettings.NUL_REPLACEMENT;

import io.rowtide.core.change.Literal;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.type.CellText;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceTypeQuirk;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.engine.postgres.PostgresCopyBuffer.Escapes;
import io.rowtide.sink.type.ExactTimes;
import io.rowtide.sink.type.MappedType;
import io.rowtide.sink.type.MirrorCellText;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes rows as the text that PostgreSQL's types read. Each field's encoder is picked once. */
final class PostgresTextRows {
  private interface Encoder {
    void write(Object value, PostgresCopyBuffer out);
  }

  private final LoadField[] fields;
  private final Encoder[] encoders;
  private final String nulReplacement;

  PostgresTextRows(List<LoadField> fields, String nulReplacement) {
    this.fields = fields.toArray(LoadField[]::new);
    this.nulReplacement = nulReplacement;
    encoders = fields.stream().map(field -> encoder(field.type(), field)).toArray(Encoder[]::new);
  }

  /** One line of COPY's text format. */
  void line(Rows rows, int row, PostgresCopyBuffer out) {
    for (int i = 0; i < fields.length; i++) {
      Object cell = rows.cell(row, fields[i].cell());
      if (cell == null) {
        out.ascii('\\');
        out.ascii('N');
      } else {
        int start = out.size();
        write(i, cell, out);
        out.escapeFrom(start, Escapes.COPY);
      }
      out.ascii(i == fields.length - 1 ? '\n' : '\t');
    }
  }

  /** An array of strings for each field. */
  List<Object> columns(Rows rows) {
    PostgresCopyBuffer out = new PostgresCopyBuffer(256);
    List<Object> columns = new ArrayList<>(fields.length);
    for (int i = 0; i < fields.length; i++) {
      @Nullable String[] texts = new String[rows.size()];
      for (int r = 0; r < texts.length; r++) {
        Object cell = rows.cell(r, fields[i].cell());
        if (cell != null) {
          write(i, cell, out);
          texts[r] = out.take();
        }
      }
      columns.add(texts);
    }
    return columns;
  }

  private void write(int index, Object cell, PostgresCopyBuffer out) {
    try {
      if (cell instanceof Literal literal) {
        literal(literal, fields[index], out);
      } else {
        encoders[index].write(cell, out);
      }
    } catch (BadValueException fault) {
      throw fault.in(fields[index].name());
    }
  }

  /** Engines agree on the words for floats, and on no others. */
  private void literal(Literal literal, LoadField field, PostgresCopyBuffer out) {
    ColumnType type = field.type();
    boolean floating = type.kind() == Kind.FLOAT32 || type.kind() == Kind.FLOAT64;
    if (!floating
        && type.kind() != Kind.NANO_TIMESTAMP
        && !type.has(SourceTypeQuirk.POSTGRES_INFINITIES)
        && type.declarationIn(PostgresDatabase.ENGINE).isEmpty()) {
      throw UnsupportedValueException.literal(type);
    }
    string(literal.text(), field, out);
  }

  private Encoder encoder(ColumnType type, LoadField field) {
    return switch (type.kind()) {
      case BOOLEAN -> (value, out) -> out.ascii((Boolean) value ? 't' : 'f');
      case INT16, INT32, INT64 -> (value, out) -> out.number(((Number) value).longValue());
      // A float's digits as a double are exact in a column of either width.
      case FLOAT32, FLOAT64 ->
          (value, out) -> out.text(Double.toString(((Number) value).doubleValue()));
      case DECIMAL, VARIABLE_DECIMAL, NANO_TIME, NANO_TIMESTAMP ->
          (value, out) -> out.text(MirrorCellText.of(value, type));
      case STRING, JSON, UUID, XML -> (value, out) -> string((String) value, field, out);
      case BYTES ->
          (value, out) -> {
            out.text("\\x");
            out.hex((byte[]) value);
          };
      case DATE -> (value, out) -> PostgresTimeText.date((Integer) value, out);
      case TIME ->
          type.isDuration()
              ? (value, out) -> out.text(CellText.clock((Long) value))
              : (value, out) -> PostgresTimeText.time((Long) value, out);
      case TIMESTAMP -> (value, out) -> PostgresTimeText.timestamp((Long) value, out);
      case ZONED_TIMESTAMP ->
          type.hasOwnOffset()
              ? (value, out) -> string((String) value, field, out)
              : (value, out) -> PostgresTimeText.zonedTimestamp((String) value, out);
      case ZONED_TIME, INTERVAL ->
          (value, out) -> out.text(ExactTimes.requireMicros((String) value));
      case ARRAY -> array(type.requireElement(), field);
    };
  }

  private Encoder array(ColumnType elementType, LoadField field) {
    Encoder element = encoder(elementType, field);
    boolean nested = elementType.kind() == Kind.ARRAY;
    // The one built-in type whose arrays are not divided by commas.
    char delimiter = field.stagedAs().equals("box[]") ? ';' : ',';
    return (value, out) -> {
      out.ascii('{');
      int first = out.size();
      for (Object item : (List<?>) value) {
        if (out.size() > first) {
          out.ascii(delimiter);
        }
        if (item == null) {
          out.text("NULL");
        } else if (nested) {
          element.write(item, out);
        } else {
          out.ascii('"');
          int start = out.size();
          element.write(item, out);
          out.escapeFrom(start, Escapes.ARRAY_ELEMENT);
          out.ascii('"');
        }
      }
      out.ascii('}');
    };
  }

  private void string(String text, LoadField field, PostgresCopyBuffer out) {
    if (text.indexOf('\0') < 0) {
      out.text(text);
    } else if (field.inKey()) {
      throw new UnsupportedValueException(
          "holds a NUL character, which PostgreSQL cannot store, and replacing it could make two keys one",
          MappedType.BYTES);
    } else if (nulReplacement.isEmpty()) {
      throw new UnsupportedValueException(
          "holds a NUL character, which PostgreSQL cannot store",
          MappedType.BYTES,
          List.of(
              Remedy.when(
                  "To write other text in its place",
                  RemedyStep.sinkSetting(NUL_REPLACEMENT, "<text>"))));
    } else {
      out.text(text.replace("\0", nulReplacement));
    }
  }
}
