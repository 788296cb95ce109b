package io.rowtide.converter;

import java.nio.ByteBuffer;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverterConfig;

final class BytesCodec extends JsonCodec {
  BytesCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
  }

  /** The stock converter writes a buffer's whole array, whatever its position and limit. */
  @Override
  @SuppressWarnings("ByteBufferBackingArray")
  void writePresent(JsonOutput out, Object value) {
    out.base64(value instanceof ByteBuffer buffer ? buffer.array() : (byte[]) value);
  }

  @Override
  Object readPresent(JsonInput in) {
    return in.base64();
  }
}
