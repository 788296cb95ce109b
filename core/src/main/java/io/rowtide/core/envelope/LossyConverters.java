package io.rowtide.core.envelope;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnSchemas;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the converters whose records can be read, but no longer hold the values that were sent.
 */
public final class LossyConverters {
  /** Connect also knows a converter by its simple name, with or without the last word. */
  private static final Pattern PROTOBUF =
      Pattern.compile("(io\\.confluent\\.connect\\.protobuf\\.)?Protobuf(Converter)?");

  /** Confluent's converter gives this to each field of the schemas that it reads. */
  private static final String PROTOBUF_TAG = "io.confluent.connect.protobuf.Tag";

  private static final String PROTOBUF_FAULT =
      "Confluent's Protobuf converter reads NULL as 0 or as empty text, and drops logical types. Set key.converter and value.converter to a JSON or Avro converter, on the source and the sink.";

  private LossyConverters() {}

  /** Checks the converters that a connector's config names. */
  public static void check(Settings settings, Problems problems) {
    for (String converter : List.of("key.converter", "value.converter")) {
      if (PROTOBUF.matcher(settings.connectSetting(converter)).matches()) {
        problems.add(converter, PROTOBUF_FAULT);
      }
      String metadata = converter + ".connect.meta.data";
      if (settings.connectSetting(metadata).equalsIgnoreCase("false")) {
        problems.add(
            metadata,
            "%s=false drops logical types, so a timestamp would arrive as a number. Remove it."
                .formatted(metadata));
      }
    }
  }

  /**
   * Checks a record's key or value, since a connector cannot see its worker's default converter.
   */
  static void check(@Nullable Schema schema) {
    if (schema == null || schema.type() != Schema.Type.STRUCT) {
      return;
    }
    for (Field field : schema.fields()) {
      if (ColumnSchemas.parameters(field.schema()).containsKey(PROTOBUF_TAG)) {
        throw new ConverterFault(
            PROTOBUF_FAULT
                + " Then move the sink's offsets past the Protobuf records, and change the source's snapshot.version.");
      }
    }
  }
}
