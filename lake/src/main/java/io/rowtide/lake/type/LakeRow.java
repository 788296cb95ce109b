package io.rowtide.lake.type;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A row as Iceberg's writers take it. Its values are those that {@link LakeValues} makes. */
public final class LakeRow implements StructLike {
  private final @Nullable Object[] values;

  public LakeRow(int size) {
    values = new Object[size];
  }

  /** The array becomes the row's own. */
  public LakeRow(@Nullable Object[] values) {
    this.values = values;
  }

  /** A copy of a row's first values. */
  public static LakeRow of(StructLike row, int size) {
    LakeRow copy = new LakeRow(size);
    Arrays.setAll(copy.values, at -> row.get(at, Object.class));
    return copy;
  }

  /** An estimate of the heap that a row holds. */
  public static long bytesOf(StructLike row) {
    long bytes = 0;
    for (int at = 0; at < row.size(); at++) {
      bytes += bytesOfValue(row.get(at, Object.class));
    }
    return bytes;
  }

  private static long bytesOfValue(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return 24 + list.stream().mapToLong(LakeRow::bytesOfValue).sum();
    } else if (value instanceof String text) {
      return 48L + text.length();
    }
    return 24L + (value instanceof ByteBuffer bytes ? bytes.remaining() : 0);
  }

  public @Nullable Object get(int position) {
    return values[position];
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> type) {
    return type.cast(values[position]);
  }

  @Override
  public <T> void set(int position, @Nullable T value) {
    values[position] = value;
  }

  @Override
  public int size() {
    return values.length;
  }
}
