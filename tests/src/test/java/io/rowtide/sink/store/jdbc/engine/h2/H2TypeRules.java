package io.rowtide.sink.store.jdbc.engine.h2;

import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.SqlType;
import java.util.List;

/** Picks a column's type by its kind. */
final class H2TypeRules implements TypeRules {
  private static final String TEXT = "character varying";
  private static final DecimalDigits WIDEST = new DecimalDigits(1000, 500);
  private static final List<List<String>> FAMILIES =
      List.of(List.of("smallint", "integer", "bigint"), List.of("real", "double precision"));

  @Override
  public String declare(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT16 -> "smallint";
      case INT32 -> "integer";
      case INT64 -> "bigint";
      case FLOAT32 -> "real";
      case FLOAT64 -> "double precision";
      case DECIMAL, VARIABLE_DECIMAL ->
          DecimalDigits.nearest(type, WIDEST).toString().replace("decimal", "numeric");
      case BYTES -> "binary varying";
      case UUID -> "uuid";
      case DATE -> "date";
      case TIME, NANO_TIME -> type.isDuration() ? TEXT : "time(9)";
      case TIMESTAMP, NANO_TIMESTAMP -> "timestamp(9)";
      case ZONED_TIMESTAMP -> type.hasOwnOffset() ? TEXT : "timestamp with time zone";
      case STRING, JSON, XML, ZONED_TIME, INTERVAL, ARRAY -> TEXT;
    };
  }

  @Override
  public boolean widens(String declaration, String existing) {
    return SqlType.parse(declaration).holds(SqlType.parse(existing), FAMILIES);
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    return SqlType.parse(existing).holds(SqlType.parse(wanted.declaration()), FAMILIES);
  }
}
