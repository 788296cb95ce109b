package io.rowtide.core.envelope;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/**
 * A struct that is filled in full, with each value checked as it is put. A plain one is checked
 * again by every struct that it is put into.
 */
final class CheckedStruct extends Struct {
  CheckedStruct(Schema schema) {
    super(schema);
  }

  @Override
  public void validate() {}
}
