package io.rowtide.core.envelope;

import org.apache.kafka.connect.errors.DataException;

/** A fault of a converter's settings. Every record has it, so none should be set aside for it. */
public final class ConverterFault extends DataException {
  private static final long serialVersionUID = 1;

  public ConverterFault(String message) {
    super(message);
  }

  static ConverterFault value() {
    return new ConverterFault(
        "The record's value has no schema, so its types are unknown. Set value.converter.schemas.enable=true on the source and the sink, or use a converter with a schema registry.");
  }

  static ConverterFault key() {
    return new ConverterFault(
        "The record's key has no schema of fields, so its key columns are unknown. Set key.converter to the value's converter, with key.converter.schemas.enable=true, on the source and the sink.");
  }
}
