package io.rowtide.core.envelope;

import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Schema.Type;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The fields of one envelope schema, found and type-checked once. */
final class EnvelopeLayout {
  final Schema schema;
  final Field before;
  final Field after;
  final Field source;
  final Field op;
  final @Nullable Field unchanged;
  final @Nullable Field literals;

  /** Whether Rowtide wrote it. Another producer's fields of the chain's names are not the chain. */
  final boolean own;

  final Field connector;
  final @Nullable Field prefix;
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
  final @Nullable Field resumes;

  EnvelopeLayout(Schema schema) {
    this.schema = schema;
    before = require(schema, EnvelopeFields.BEFORE, Type.STRUCT);
    after = require(schema, EnvelopeFields.AFTER, Type.STRUCT);
    source = require(schema, EnvelopeFields.SOURCE, Type.STRUCT);
    op = require(schema, EnvelopeFields.OP, Type.STRING);
    unchanged = ofText(find(schema, EnvelopeFields.UNCHANGED, Type.ARRAY));
    literals = ofText(find(schema, EnvelopeFields.LITERALS, Type.MAP));
    if (!before.schema().fields().equals(after.schema().fields())) {
      throw new DataException(
          "The event's before and after have different columns. Remove the transform that changes one without the other.");
    }

    Schema origin = source.schema();
    own =
        origin.field(EnvelopeFields.POSITION) != null
            && origin.field(EnvelopeFields.GENERATION) != null;
    connector = require(origin, EnvelopeFields.CONNECTOR, Type.STRING);
    prefix = find(origin, EnvelopeFields.NAME, Type.STRING);
    sourceTime = require(origin, EnvelopeFields.TS_MS, Type.INT64);
    db = require(origin, EnvelopeFields.DB, Type.STRING);
    table = require(origin, EnvelopeFields.TABLE, Type.STRING);
    schemaName = find(origin, EnvelopeFields.SCHEMA, Type.STRING);
    snapshot = own ? find(origin, EnvelopeFields.SNAPSHOT, Type.STRING) : null;
    position = own ? find(origin, EnvelopeFields.POSITION, Type.STRING) : null;
    prev = own ? find(origin, EnvelopeFields.PREV, Type.STRING) : null;
    seq = own ? find(origin, EnvelopeFields.SEQ, Type.INT64) : null;
    generation = own ? find(origin, EnvelopeFields.GENERATION, Type.INT64) : null;
    scope = own ? find(origin, EnvelopeFields.SCOPE, Type.STRING) : null;
    resumes = own ? find(origin, EnvelopeFields.RESUMES, Type.STRING) : null;
  }

  /** Whether a schema is meant as an envelope, even if a transform has damaged it. */
  static boolean isEnvelope(Schema schema) {
    Field source = schema.field(EnvelopeFields.SOURCE);
    return (schema.name() != null
            && schema.name().endsWith("." + EnvelopeFields.ENVELOPE)
            && source != null)
        || (source != null
            && source.schema().type() == Type.STRUCT
            && schema.field(EnvelopeFields.OP) != null
            && (schema.field(EnvelopeFields.BEFORE) != null
                || schema.field(EnvelopeFields.AFTER) != null));
  }

  static DataException notAnEvent(String missingField) {
    return new DataException(
        "The record is not a change event: it lacks the field '%s'. Remove the transform that changes its envelope."
            .formatted(missingField));
  }

  private static @Nullable Field find(Schema struct, String name, Type type) {
    Field field = struct.field(name);
    // A converter gives Connect's own logical types as other classes than their plain types'.
    if (field != null
        && (field.schema().type() != type
            || String.valueOf(field.schema().name()).startsWith(Schema.class.getPackageName()))) {
      throw notAnEvent(name);
    }
    return field;
  }

  /** In a list or map of anything else, no column's name would be found. */
  private static @Nullable Field ofText(@Nullable Field field) {
    if (field != null
        && (field.schema().valueSchema().type() != Type.STRING
            || (field.schema().type() == Type.MAP
                && field.schema().keySchema().type() != Type.STRING))) {
      throw notAnEvent(field.name());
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
