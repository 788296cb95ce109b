package io.rowtide.lake.type;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.DecimalDigits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Picks a column's type by its kind, among those that every reader has: Spark cannot open a table
 * that has a time, and Athena has no UUID. A type is written as Iceberg prints it.
 */
public final class LakeTypeRules implements TypeRules {
  private static final String TEXT = "string";
  private static final String LIST = "list<";
  private static final DecimalDigits WIDEST = new DecimalDigits(38, 18);
  private static final Map<String, Integer> INTEGER_DIGITS = Map.of("int", 10, "long", 19);
  private static final Set<List<String>> PROMOTIONS =
      Set.of(List.of("int", "long"), List.of("float", "double"));

  @Override
  public String declare(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT16, INT32 -> "int";
      case INT64 -> "long";
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case DECIMAL, VARIABLE_DECIMAL -> {
        DecimalDigits digits = DecimalDigits.nearest(type, WIDEST);
        yield Types.DecimalType.of(digits.precision(), digits.scale()).toString();
      }
      case STRING, JSON, XML, UUID, TIME, NANO_TIME, NANO_TIMESTAMP, ZONED_TIME, INTERVAL -> TEXT;
      case BYTES -> "binary";
      case DATE -> "date";
      case TIMESTAMP -> "timestamp";
      case ZONED_TIMESTAMP -> type.hasOwnOffset() ? TEXT : "timestamptz";
      case ARRAY ->
          type.requireElement().kind() == Kind.ARRAY
              ? TEXT
              : LIST + declare(type.requireElement()) + ">";
    };
  }

  /** An identifier field can be neither a float nor a list. */
  @Override
  public List<String> declare(List<ColumnType> types, List<Integer> key) {
    List<String> declared = new ArrayList<>(TypeRules.super.declare(types, key));
    for (int i : key) {
      if (declared.get(i).matches("float|double|list<.*")) {
        declared.set(i, TEXT);
      }
    }
    return declared;
  }

  @Override
  public boolean widens(String declaration, String existing) {
    if (isList(declaration) && isList(existing)) {
      return widens(element(declaration), element(existing));
    }
    Optional<DecimalDigits> old =
        digits(existing)
            .or(
                () ->
                    Optional.ofNullable(INTEGER_DIGITS.get(existing))
                        .map(n -> new DecimalDigits(n, 0)));
    return declaration.equals(existing)
        || PROMOTIONS.contains(List.of(existing, declaration))
        || (old.isPresent() && digits(declaration).filter(it -> it.holds(old.get())).isPresent());
  }

  /** A decimal that has the most digits stays, and each value is checked against it. */
  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    String declared = wanted.declaration();
    boolean bothWidest =
        Stream.of(existing, declared)
            .allMatch(
                type ->
                    digits(type).filter(it -> it.precision() == WIDEST.precision()).isPresent());
    return widens(/* declaration= */ existing, /* existing= */ declared)
        || (bothWidest && wanted.type().precision() <= 0);
  }

  /** Takes the field id for a list's element. */
  public static Type parse(String declaration, int elementId) {
    return isList(declaration)
        ? Types.ListType.ofOptional(elementId, Types.fromPrimitiveString(element(declaration)))
        : Types.fromPrimitiveString(declaration);
  }

  private static boolean isList(String type) {
    return type.startsWith(LIST);
  }

  private static String element(String list) {
    return list.substring(LIST.length(), list.length() - 1);
  }

  private static Optional<DecimalDigits> digits(String type) {
    return type.startsWith("decimal(")
            && Types.fromPrimitiveString(type) instanceof Types.DecimalType decimal
        ? Optional.of(new DecimalDigits(decimal.precision(), decimal.scale()))
        : Optional.empty();
  }
}
