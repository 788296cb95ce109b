package io.rowtide.core.envelope;

import io.rowtide.core.Version;
import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns the changes of one shape into record keys and values. For one thread. */
public final class EnvelopeWriter {
  /** The chain's fields are null only where a transform has rewritten another producer's event. */
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .name("io.rowtide.Source")
          .field(EnvelopeFields.VERSION, Schema.STRING_SCHEMA)
          .field(EnvelopeFields.CONNECTOR, Schema.STRING_SCHEMA)
          .field(EnvelopeFields.NAME, Schema.STRING_SCHEMA)
          .field(EnvelopeFields.TS_MS, Schema.INT64_SCHEMA)
          .field(EnvelopeFields.SNAPSHOT, Schema.OPTIONAL_STRING_SCHEMA)
          .field(EnvelopeFields.DB, Schema.STRING_SCHEMA)
          .field(EnvelopeFields.SCHEMA, Schema.STRING_SCHEMA)
          .field(EnvelopeFields.TABLE, Schema.STRING_SCHEMA)
          .field(EnvelopeFields.POSITION, Schema.OPTIONAL_STRING_SCHEMA)
          .field(EnvelopeFields.PREV, Schema.OPTIONAL_STRING_SCHEMA)
          .field(EnvelopeFields.SEQ, Schema.OPTIONAL_INT64_SCHEMA)
          .field(EnvelopeFields.GENERATION, Schema.OPTIONAL_INT64_SCHEMA)
          .field(EnvelopeFields.SCOPE, Schema.OPTIONAL_STRING_SCHEMA)
          .field(EnvelopeFields.RESUMES, Schema.OPTIONAL_STRING_SCHEMA)
          .build();

  private final SourceInfo origin;
  private final Shape shape;
  private final StructWriter rows;
  private final Schema rowSchema;
  private final Schema valueSchema;

  // An event's prev is nearly always the position written just before it.
  private Position lastPosition = Position.START;
  private String lastPositionText = lastPosition.toString();

  public EnvelopeWriter(SourceInfo origin, Shape shape, String topic) {
    this.origin = origin;
    this.shape = shape;
    rows = new StructWriter(shape, topic);
    rowSchema = rows.rowSchema().optional().build();
    valueSchema =
        rows.named(EnvelopeFields.ENVELOPE)
            .field(EnvelopeFields.BEFORE, rowSchema)
            .field(EnvelopeFields.AFTER, rowSchema)
            .field(EnvelopeFields.SOURCE, SOURCE)
            .field(EnvelopeFields.OP, Schema.STRING_SCHEMA)
            .field(EnvelopeFields.TS_MS, Schema.OPTIONAL_INT64_SCHEMA)
            .field(
                EnvelopeFields.UNCHANGED,
                SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build())
            .field(
                EnvelopeFields.LITERALS,
                SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).optional().build())
            .build();
  }

  public Shape shape() {
    return shape;
  }

  public Schema keySchema() {
    return rows.keySchema();
  }

  public Schema valueSchema() {
    return valueSchema;
  }

  /** The record's key. A truncate has none, nor has a row of a table with no key. */
  public @Nullable Struct key(Change change) {
    return rows.key(change);
  }

  /** The record's value. */
  public Struct value(Change change, long nowMs) {
    Row before = change.before();
    Row after = change.after();
    Struct value =
        Structs.ofValid(
            valueSchema,
            before == null ? null : rows.row(rowSchema, before),
            after == null ? null : rows.row(rowSchema, after),
            source(change),
            change.op().code(),
            nowMs);
    if (!StructWriter.isPlain(before) || !StructWriter.isPlain(after)) {
      listSpecialCells(value, before, after);
    }
    return value;
  }

  private void listSpecialCells(Struct value, @Nullable Row before, @Nullable Row after) {
    Map<String, String> literals = new TreeMap<>();
    if (before != null) {
      rows.listLiterals(before, EnvelopeFields.BEFORE + ".", literals);
    }
    if (after != null) {
      rows.listLiterals(after, EnvelopeFields.AFTER + ".", literals);
      value.put(EnvelopeFields.UNCHANGED, after.isPartial() ? rows.unchanged(after) : null);
    }
    value.put(EnvelopeFields.LITERALS, literals.isEmpty() ? null : literals);
  }

  private Struct source(Change change) {
    String snapshot =
        change.endsSnapshot() ? EnvelopeFields.LAST : change.op() == Op.SNAPSHOT ? "true" : "false";
    Link link = change.link();
    Position prev = link == null ? null : link.prev();
    String prevText =
        prev == null ? null : prev.equals(lastPosition) ? lastPositionText : prev.toString();
    if (link != null) {
      lastPosition = link.position();
      lastPositionText = lastPosition.toString();
    }
    return Structs.ofValid(
        SOURCE,
        Version.CURRENT,
        origin.engine(),
        origin.prefix(),
        change.sourceTimeMs(),
        snapshot,
        Objects.requireNonNullElse(origin.database(), shape.table().schema()),
        shape.table().schema(),
        shape.table().name(),
        link == null ? null : lastPositionText,
        prevText,
        link == null ? null : link.seq(),
        link == null ? null : link.generation(),
        link == null ? null : link.scope().text(),
        link == null || link.resumes() == null ? null : link.resumes().toString());
  }
}
