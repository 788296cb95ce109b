package io.rowtide.sink.store.jdbc.engine.duckdb;

import io.rowtide.core.type.ColumnType;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.Digits;
import io.rowtide.sink.type.SourceTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks a column's type by its kind. */
public final class DuckDbTypes implements TypeRules {
  static final String TEXT = "VARCHAR";

  private static final Digits WIDEST = new Digits(38, 18);
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");
  private static final List<String> INTEGERS = List.of("SMALLINT", "INTEGER", "BIGINT", "HUGEINT");

  static Optional<Digits> digits(String type) {
    return Optional.of(DECIMAL.matcher(type))
        .filter(Matcher::matches)
        .map(
            found ->
                new Digits(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2))));
  }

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
          Digits.nearest(type, WIDEST).toString().toUpperCase(Locale.ROOT);
      case STRING, XML, NANO_TIME, NANO_TIMESTAMP -> TEXT;
      case BYTES -> "BLOB";
      case JSON -> "JSON";
      case UUID -> "UUID";
      case DATE -> "DATE";
      case TIME -> SourceTypes.isDuration(type) ? "INTERVAL" : "TIME";
      case TIMESTAMP -> "TIMESTAMP";
      case ZONED_TIMESTAMP -> SourceTypes.hasOwnOffset(type) ? TEXT : "TIMESTAMP WITH TIME ZONE";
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
  public boolean holds(String existing, MirrorColumn wanted) {
    return holds(existing, wanted.declaration()) || wouldRound(existing, wanted);
  }

  /**
   * Whether retyping would round away decimals that the source keeps. The column then stays, and
   * each value is checked against it.
   */
  private static boolean wouldRound(String existing, MirrorColumn wanted) {
    ColumnType type = wanted.type();
    String declared = wanted.declaration();
    boolean lists = existing.endsWith("[]") && declared.endsWith("[]");
    ColumnType source = lists ? type.requireElement() : type;
    Optional<Digits> have = digits(lists ? element(existing) : existing);
    Optional<Digits> want = digits(lists ? element(declared) : declared);
    return have.isPresent()
        && want.isPresent()
        && want.get().scale() < have.get().scale()
        && (source.precision() <= 0 || want.get().scale() < source.scale());
  }

  private static boolean holds(String existing, String wanted) {
    if (existing.endsWith("[]") && wanted.endsWith("[]")) {
      return holds(element(existing), element(wanted));
    }
    return existing.equals(wanted)
        || (INTEGERS.contains(wanted) && INTEGERS.indexOf(existing) > INTEGERS.indexOf(wanted))
        || (existing.equals("DOUBLE") && wanted.equals("FLOAT"))
        || digits(existing).flatMap(have -> digits(wanted).filter(have::holds)).isPresent();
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
