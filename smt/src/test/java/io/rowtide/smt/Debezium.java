package io.rowtide.smt;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Records as Debezium makes them, of a table whose {@code qty} has the default 9. */
final class Debezium {
  static final String PLACEHOLDER = "__debezium_unavailable_value";

  private static final String TOPIC = "shop.public.users";
  private static final Schema KEY =
      SchemaBuilder.struct().name(TOPIC + ".Key").field("email", Schema.STRING_SCHEMA).build();
  private static final Schema ROW =
      SchemaBuilder.struct()
          .name(TOPIC + ".Value")
          .optional()
          .field("email", Schema.STRING_SCHEMA)
          .field("bio", Schema.STRING_SCHEMA)
          .field("qty", SchemaBuilder.int32().optional().defaultValue(9).build())
          .build();
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .field("connector", Schema.STRING_SCHEMA)
          .field("ts_ms", Schema.INT64_SCHEMA)
          .field("db", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .field("query", Schema.OPTIONAL_STRING_SCHEMA)
          .build();
  private static final Schema ENVELOPE =
      SchemaBuilder.struct()
          .name(TOPIC + ".Envelope")
          .field("before", ROW)
          .field("after", ROW)
          .field("source", SOURCE)
          .field("op", Schema.STRING_SCHEMA)
          .build();

  private Debezium() {}

  /** Its {@code qty} is NULL, and its SQL and a header repeat its key. */
  static SourceRecord event(String op, String email, String bio) {
    Struct key = new Struct(KEY).put("email", email);
    Struct source =
        new Struct(SOURCE)
            .put("connector", "mysql")
            .put("ts_ms", 1L)
            .put("db", "public")
            .put("table", "users")
            .put("query", "UPDATE users SET email = '" + email + "'");
    Struct value = new Struct(ENVELOPE).put("source", source).put("op", op);
    value.put(
        op.equals("d") ? "before" : "after", new Struct(ROW).put("email", email).put("bio", bio));
    SourceRecord record = Events.raw(TOPIC, key, value);
    record.headers().addStruct("__debezium.oldkey", key);
    return record;
  }

  /** The event's new row alone, as {@code ExtractNewRecordState} leaves it. */
  static SourceRecord unwrapped(String email, String bio) {
    SourceRecord event = event("u", email, bio);
    return Events.raw(TOPIC, (Struct) event.key(), ((Struct) event.value()).getStruct("after"));
  }
}
