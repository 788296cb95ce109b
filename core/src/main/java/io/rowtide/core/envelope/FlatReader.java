package io.rowtide.core.envelope;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads what {@link FlatWriter} wrote. An update has no {@code before}. */
final class FlatReader {
  private record Table(
      String entries,
      Schema schema,
      @Nullable Schema key,
      Shape shape,
      StructReader rows,
      RecordFormat.Flat format) {}

  private final LinkReader links = new LinkReader();
  private @Nullable Table table;

  Change read(@Nullable Schema key, Struct value, String headerText) {
    int split = headerText.indexOf(ChangeHeader.FIRST_OF_CHANGE);
    if (split < 0) {
      throw ChangeHeader.damaged();
    }
    Table current = table(headerText.substring(0, split), value.schema(), key);
    ChangeHeader header = new ChangeHeader(headerText.substring(split + 1));
    Op op = EnvelopeReader.op(header.text(EnvelopeFields.OP));
    if (op == Op.TRUNCATE) {
      throw ChangeHeader.damaged();
    }
    Row row = row(current, value, header);
    String position = header.optional(EnvelopeFields.POSITION);
    Link link =
        position == null
            ? null
            : links.read(
                position,
                header.optional(EnvelopeFields.PREV),
                header.number(EnvelopeFields.SEQ),
                header.number(EnvelopeFields.GENERATION),
                header.optional(EnvelopeFields.SCOPE),
                header.optional(EnvelopeFields.RESUMES));
    return new Change(
        current.shape(),
        op,
        op == Op.DELETE ? row : null,
        op == Op.DELETE ? null : row,
        header.number(EnvelopeFields.TS_MS),
        link,
        EnvelopeFields.LAST.equals(header.optional(EnvelopeFields.SNAPSHOT)));
  }

  RecordFormat.Flat format() {
    return Objects.requireNonNull(table, "no record has been read").format();
  }

  private static Row row(Table table, Struct value, ChangeHeader header) {
    String listed = header.optional(EnvelopeFields.UNCHANGED);
    List<String> unchanged = listed == null ? null : List.of(listed.split(" "));
    List<String> special = new ArrayList<>(unchanged == null ? List.of() : unchanged);
    for (String key : header.entries().keySet()) {
      if (key.startsWith(ChangeHeader.LITERAL)) {
        special.add(key.substring(ChangeHeader.LITERAL.length()));
      }
    }
    // Under a new name, the field's stand-in would pass for its value.
    for (String field : special) {
      if (value.schema().field(field) == null) {
        throw new DataException(
            "A transform has renamed or dropped the field %s of %s, whose value is in a header. After ChangeColumns, change columns with Rowtide's transforms."
                .formatted(field, table.shape().table()));
      }
    }
    return table
        .rows()
        .read(value, ChangeHeader.LITERAL, special.isEmpty() ? null : header.entries(), unchanged);
  }

  private Table table(String entries, Schema schema, @Nullable Schema key) {
    Table known = table;
    if (known != null
        && known.entries().equals(entries)
        && known.schema().equals(schema)
        && Objects.equals(known.key(), key)) {
      return known;
    }
    ChangeHeader header = new ChangeHeader(entries);
    SourceInfo origin =
        new SourceInfo(
            header.text(EnvelopeFields.CONNECTOR),
            header.text(EnvelopeFields.NAME),
            header.optional(EnvelopeFields.DB));
    FlatColumnNames names =
        new FlatColumnNames(
            header.text(ChangeHeader.OP_COLUMN),
            header.text(ChangeHeader.SEQ_COLUMN),
            header.text(ChangeHeader.SYNCED_AT_COLUMN));
    List<Field> columns =
        schema.fields().stream()
            .filter(field -> !names.all().contains(AvroNames.columnOf(field.name())))
            .toList();
    TableId id = new TableId(header.text(EnvelopeFields.SCHEMA), header.text(EnvelopeFields.TABLE));
    StructReader rows = new StructReader(id, origin.engine(), schema, columns, true);
    Shape shape = key == null ? rows.keyless() : rows.keyedBy(key);
    table = new Table(entries, schema, key, shape, rows, new RecordFormat.Flat(origin, names));
    return table;
  }
}
