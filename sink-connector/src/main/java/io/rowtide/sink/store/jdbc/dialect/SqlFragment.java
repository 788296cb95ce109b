package io.rowtide.sink.store.jdbc.dialect;

import java.util.List;
import java.util.stream.Stream;

/** A piece of SQL, and the values to bind to its question marks. */
public record SqlFragment(String sql, List<Object> values) {
  /** The condition that both hold. */
  public SqlFragment and(SqlFragment other) {
    return new SqlFragment(
        "%s AND (%s)".formatted(sql, other.sql),
        Stream.concat(values.stream(), other.values.stream()).toList());
  }

  @Override
  public String toString() {
    return sql;
  }
}
