package io.rowtide.core.envelope;

import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Schema.Type;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The fields of one envelope schema, found and type-checked once. */
final class Layout {
  final Schema schema;
  final Field before;
  final Field after;
  final Field source;
  final Field op;
  final @Nullable Field unchanged;
  final @Nullable Field literals;

  final Field connector;
  final Field sourceTime;
  final Field db;
  final Field table;
  final @Nullable Field schemaName;
  final @Nullable Field snapshot;
  final @Nullable Field position;
  final @Nullable Field prev;
  final @Nullable Field seq;
  final @Nullable Field generation;
  final @Nullable Field scope;

  Layout(Schema schema) {
    this.schema = schema;
    before = require(schema, Fields.BEFORE, Type.STRUCT);
    after = require(schema, Fields.AFTER, Type.STRUCT);
    source = require(schema, Fields.SOURCE, Type.STRUCT);
    op = require(schema, Fields.OP, Type.STRING);
    unchanged = find(schema, Fields.UNCHANGED, Type.ARRAY);
    literals = find(schema, Fields.LITERALS, Type.MAP);
    if (!before.schema().fields().equals(after.schema().fields())) {
      throw new DataException(
          "The event's before and after have different columns. Remove the transform that changes one without the other.");
    }

    Schema origin = source.schema();
    connector = require(origin, Fields.CONNECTOR, Type.STRING);
    sourceTime = require(origin, Fields.TS_MS, Type.INT64);
    db = require(origin, Fields.DB, Type.STRING);
    table = require(origin, Fields.TABLE, Type.STRING);
    schemaName = find(origin, Fields.SCHEMA, Type.STRING);
    snapshot = find(origin, Fields.SNAPSHOT, Type.STRING);
    position = find(origin, Fields.POSITION, Type.STRING);
    prev = find(origin, Fields.PREV, Type.STRING);
    seq = find(origin, Fields.SEQ, Type.INT64);
    generation = find(origin, Fields.GENERATION, Type.INT64);
    scope = find(origin, Fields.SCOPE, Type.STRING);
  }

  static DataException notAnEvent(String missingField) {
    return new DataException(
        "The record is not a change event: it lacks the field '%s'. Subscribe the sink to table topics only, and do not unwrap their events."
            .formatted(missingField));
  }

  private static @Nullable Field find(Schema struct, String name, Type type) {
    Field field = struct.field(name);
    if (field != null && field.schema().type() != type) {
      throw notAnEvent(name);
    }
    return field;
  }

  private static Field require(Schema struct, String name, Type type) {
    Field field = find(struct, name, type);
    if (field == null) {
      throw notAnEvent(name);
    }
    return field;
  }
}
