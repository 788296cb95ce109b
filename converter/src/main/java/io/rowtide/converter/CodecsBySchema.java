package io.rowtide.converter;

import org.apache.kafka.common.cache.Cache;
import org.apache.kafka.common.cache.LRUCache;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The most recently used codecs for writing. */
final class CodecsBySchema {

  /** ConnectSchema caches its hash, so finding the very instance of a key compares nothing else. */
  private final Cache<Schema, RecordCodec> codecs;

  private @Nullable RecordCodec last;

  CodecsBySchema(int capacity) {
    codecs = new LRUCache<>(capacity);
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
  }
}
