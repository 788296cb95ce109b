package io.rowtide.sink.store.jdbc.dialect;

import java.util.List;

/** A piece of SQL, and the values to bind to its question marks. */
public record SqlFragment(String sql, List<Object> values) {
  @Override
  public String toString() {
    return sql;
  }
}
