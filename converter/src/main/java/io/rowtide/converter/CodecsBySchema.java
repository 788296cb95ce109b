package io.rowtide.converter;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The most recently used codecs for writing. */
final class CodecsBySchema {
  private final int capacity;

  /** ConnectSchema caches its hash, so finding the very instance of a key compares nothing else. */
  private final Map<Schema, RecordCodec> codecs = new LinkedHashMap<>(16, 0.75f, true);

  private @Nullable RecordCodec last;

  CodecsBySchema(int capacity) {
    this.capacity = capacity;
  }

  @Nullable RecordCodec find(Schema schema) {
    if (last != null && last.schema() == schema) {
      return last;
    }
    RecordCodec codec = codecs.get(schema);
    if (codec != null && codec.schema() != schema) {
      // An equal schema takes over as the key, so that it is compared in full only once.
      codecs.remove(codec.schema());
      codec = codec.withEqualSchema(schema);
      codecs.put(schema, codec);
    }
    last = codec;
    return codec;
  }

  void add(RecordCodec codec) {
    codecs.put(codec.schema(), codec);
    if (codecs.size() > capacity) {
      codecs.remove(codecs.keySet().iterator().next());
    }
  }
}
