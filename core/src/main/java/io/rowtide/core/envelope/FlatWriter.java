package io.rowtide.core.envelope;

import static io.rowtide.core.envelope.ChangeHeader.append;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.header.Headers;

/** Writes a change as a row and a {@link ChangeHeader}. A truncate has no row, and stays whole. */
final class FlatWriter implements RecordWriter.Values {
  /** A parameter of the schema, by which a record that has lost its header is known. */
  static final String FLAT = "rowtide.flat";

  /** A header on truncates, by which a predicate can keep them from sinks that expect rows. */
  private static final String TRUNCATE = "rowtide.truncate";

  private final StructWriter rows;
  private final EnvelopeWriter truncates;
  private final Schema schema;
  private final List<Field> added;
  private final String tableEntries;

  FlatWriter(RecordFormat.Flat format, Shape shape, String topic, StructWriter rows) {
    this.rows = rows;
    truncates = new EnvelopeWriter(format.origin(), shape, topic);
    FlatColumnNames names = format.names();
    SchemaBuilder row = rows.rowSchema().parameter(FLAT, "true");
    names.requireAbsentFrom(shape);
    schema =
        row.field(AvroNames.of(names.op()), Schema.STRING_SCHEMA)
            .field(AvroNames.of(names.seq()), Schema.INT64_SCHEMA)
            .field(AvroNames.of(names.syncedAt()), Timestamp.SCHEMA)
            .build();
    added = schema.fields().subList(shape.columns().size(), schema.fields().size());

    StringBuilder header = new StringBuilder();
    append(header, EnvelopeFields.CONNECTOR, format.origin().engine());
    append(header, EnvelopeFields.NAME, format.origin().prefix());
    append(header, EnvelopeFields.DB, format.origin().database());
    append(header, EnvelopeFields.SCHEMA, shape.table().schema());
    append(header, EnvelopeFields.TABLE, shape.table().name());
    append(header, ChangeHeader.OP_COLUMN, names.op());
    append(header, ChangeHeader.SEQ_COLUMN, names.seq());
    append(header, ChangeHeader.SYNCED_AT_COLUMN, names.syncedAt());
    tableEntries = header.toString();
  }

  @Override
  public Struct of(Change change, long nowMs, Headers headers) {
    if (change.op() == Op.TRUNCATE) {
      headers.remove(TRUNCATE).addBoolean(TRUNCATE, true);
      return truncates.value(change, nowMs);
    }
    Link link = change.link();
    Struct value = rows.row(schema, change.row());
    value.put(added.get(0), change.op().letter());
    value.put(added.get(1), link == null ? change.sourceTimeMs() * 1000 : link.seq());
    value.put(added.get(2), Date.from(Instant.ofEpochMilli(nowMs)));
    headers.addString(ChangeHeader.NAME, header(change, StructWriter.isPlain(change.row())));
    return value;
  }

  private String header(Change change, boolean plain) {
    StringBuilder header = new StringBuilder(tableEntries.length() + 256).append(tableEntries);
    append(header, EnvelopeFields.OP, change.op().code());
    append(header, EnvelopeFields.TS_MS, change.sourceTimeMs());
    append(header, EnvelopeFields.SNAPSHOT, change.endsSnapshot() ? EnvelopeFields.LAST : null);
    Link link = change.link();
    if (link != null) {
      append(header, EnvelopeFields.POSITION, link.position());
      append(header, EnvelopeFields.PREV, link.prev());
      append(header, EnvelopeFields.SEQ, link.seq());
      append(header, EnvelopeFields.GENERATION, link.generation());
      append(header, EnvelopeFields.SCOPE, link.scope().text());
      append(header, EnvelopeFields.RESUMES, link.resumes());
    }
    if (!plain) {
      Row row = change.row();
      append(
          header,
          EnvelopeFields.UNCHANGED,
          row.isPartial() ? String.join(" ", rows.unchanged(row)) : null);
      Map<String, String> literals = new TreeMap<>();
      rows.listLiterals(row, ChangeHeader.LITERAL, literals);
      literals.forEach((key, text) -> append(header, key, text));
    }
    return header.toString();
  }
}
