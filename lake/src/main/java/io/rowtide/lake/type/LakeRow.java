package io.rowtide.lake.type;

import java.util.Arrays;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A row as Iceberg's writers take it. Its values are those that {@link LakeValues} makes. */
public final class LakeRow implements StructLike {
  private final @Nullable Object[] values;

  public LakeRow(int size) {
    values = new Object[size];
  }

  /** A copy of a row's first values. */
  public static LakeRow of(StructLike row, int size) {
    LakeRow copy = new LakeRow(size);
    Arrays.setAll(copy.values, at -> row.get(at, Object.class));
    return copy;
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
