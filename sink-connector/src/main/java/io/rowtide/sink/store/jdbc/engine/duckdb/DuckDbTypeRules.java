package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Picks a column's type by its kind. */
public final class DuckDbTypeRules implements TypeRules {
  static final String TEXT = "VARCHAR";

  private static final DecimalDigits WIDEST = new DecimalDigits(38, 18);
  private static final List<List<String>> FAMILIES =
      List.of(List.of("SMALLINT", "INTEGER", "BIGINT", "HUGEINT"), List.of("FLOAT", "DOUBLE"));
  private static final Map<String, Integer> INTEGER_DIGITS =
      Map.of("SMALLINT", 5, "INTEGER", 10, "BIGINT", 19);

  @Override
  public String declare(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT16 -> "SMALLINT";
      case INT32 -> "INTEGER";
      case INT64 -> "BIGINT";
      case FLOAT32 -> "FLOAT";
      case FLOAT64 -> "DOUBLE";
      case DECIMAL, VARIABLE_DECIMAL ->
          DecimalDigits.nearest(type, WIDEST).toString().toUpperCase(Locale.ROOT);
      case STRING, XML, NANO_TIME, NANO_TIMESTAMP -> TEXT;
      case BYTES -> "BLOB";
      case JSON -> "JSON";
      case UUID -> "UUID";
      case DATE -> "DATE";
      case TIME -> type.isDuration() ? "INTERVAL" : "TIME";
      case TIMESTAMP -> "TIMESTAMP";
      case ZONED_TIMESTAMP -> type.hasOwnOffset() ? TEXT : "TIMESTAMP WITH TIME ZONE";
      case ZONED_TIME -> "TIME WITH TIME ZONE";
      case INTERVAL -> "INTERVAL";
      case ARRAY -> list(type.requireElement());
    };
  }

  /** An index takes neither intervals nor lists. */
  @Override
  public List<String> declare(List<ColumnType> types, List<Integer> key) {
    List<String> declared = new ArrayList<>(TypeRules.super.declare(types, key));
    for (int i : key) {
      if (declared.get(i).equals("INTERVAL") || declared.get(i).endsWith("[]")) {
        declared.set(i, TEXT);
      }
    }
    return declared;
  }

  @Override
  public boolean widens(String declaration, String existing) {
    SqlType type = SqlType.parse(declaration);
    SqlType old = SqlType.parse(existing);
    Integer digits = INTEGER_DIGITS.get(old.base());
    return (digits != null && type.isDecimal() && type.array() == old.array())
        ? type.digits().holds(new DecimalDigits(digits, 0))
        : type.holds(old, FAMILIES);
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    SqlType have = SqlType.parse(existing);
    SqlType want = SqlType.parse(wanted.declaration());
    return have.holds(want, FAMILIES) || wouldRound(have, want, wanted.type());
  }

  /**
   * Whether retyping would round away decimals that the source keeps. The column then stays, and
   * each value is checked against it.
   */
  private static boolean wouldRound(SqlType have, SqlType want, ColumnType type) {
    if (!have.isDecimal() || !want.isDecimal() || have.array() != want.array()) {
      return false;
    }
    ColumnType source = want.array() ? type.requireElement() : type;
    return want.scale() < have.scale()
        && (source.precision() <= 0 || want.scale() < source.scale());
  }

  static String element(String list) {
    return list.substring(0, list.length() - "[]".length());
  }

  private String list(ColumnType element) {
    return switch (element.kind()) {
      case ARRAY -> TEXT;
      case JSON -> TEXT + "[]";
      default -> declare(element) + "[]";
    };
  }
}
