package io.rowtide.source.capture.index;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;

/** Hashes a row's key, alike for all the spellings that a database takes for one key. */
public final class KeyHasher {
  private final CellBytes bytes;

  public KeyHasher(Shape shape) {
    bytes = new CellBytes(shape);
  }

  public HashValue128 hash(Row row) {
    return Hashing.xxh3_128().hashBytesTo128Bits(bytes.commonKey(row));
  }
}
