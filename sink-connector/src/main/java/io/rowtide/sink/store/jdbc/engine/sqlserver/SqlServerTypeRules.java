package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Picks a column's type: the source's own if it is SQL Server's, else one for its kind. Text is
 * always Unicode, since an event does not say which code page a {@code varchar} had.
 */
public final class SqlServerTypeRules implements TypeRules {
  static final int CLUSTERED_KEY_BYTES = 900;

  private static final int KEY_BYTES = 1700;
  private static final DecimalDigits WIDEST = new DecimalDigits(38, 18);

  /** Compares by code unit, though like every collation it first pads with spaces. */
  static final String EXACT = "Latin1_General_100_BIN2";

  /** The types that travel as the server's own serialization. */
  static final String SERIALIZED = "hierarchyid|geometry|geography";

  static final List<String> INTEGERS = List.of("tinyint", "smallint", "int", "bigint");
  private static final List<List<String>> FAMILIES =
      List.of(
          INTEGERS,
          List.of("real", "float"),
          List.of("smallmoney", "money"),
          List.of("smalldatetime", "datetime"));
  private static final Map<String, DecimalDigits> DIGITS =
      Map.of(
          "tinyint", new DecimalDigits(3, 0),
          "smallint", new DecimalDigits(5, 0),
          "int", new DecimalDigits(10, 0),
          "bigint", new DecimalDigits(19, 0),
          "smallmoney", new DecimalDigits(10, 4),
          "money", new DecimalDigits(19, 4));

  /** Columns of fixed length cannot leave a row's 8,060 bytes, and the others need room too. */
  private static final int MOST_FIXED_BYTES = 4000;

  @Override
  public String declare(ColumnType type) {
    return collated(natural(type));
  }

  @Override
  public List<String> declare(List<ColumnType> types, List<Integer> key) {
    List<String> declared = new ArrayList<>(types.stream().map(this::natural).toList());
    long fixedBytes =
        declared.stream()
            .map(SqlType::parse)
            .filter(SqlServerTypeRules::isFixed)
            .mapToLong(SqlType::stringBytes)
            .sum();
    if (fixedBytes > MOST_FIXED_BYTES) {
      declared.replaceAll(type -> type.replaceFirst("^nchar", "nvarchar"));
      declared.replaceAll(type -> type.replaceFirst("^binary", "varbinary"));
    }
    key.forEach(index -> declared.set(index, forKey(declared.get(index))));
    return declared.stream().map(SqlServerTypeRules::collated).toList();
  }

  /** A longer {@code nchar} pads as it did at the source. */
  @Override
  public boolean widens(String declaration, String existing) {
    SqlType type = SqlType.parse(declaration);
    SqlType old = SqlType.parse(existing);
    return holds(type, old) || (type.is("nchar") && old.is("nchar") && type.size() >= old.size());
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    SqlType actual = SqlType.parse(existing);
    boolean isInexact = actual.isNationalText() && !actual.collation().matches(".*_BIN2(_UTF8)?");
    if (wanted.inKey() && (isInexact || actual.size() == SqlType.MAX)) {
      return false;
    }
    return holds(actual, SqlType.parse(wanted.declaration()))
        || holds(actual, SqlType.parse(natural(wanted.type())));
  }

  /** Text of so many units, or of any length if no type has that limit. */
  static String text(long units) {
    return "nvarchar(%s)".formatted(units > 4000 ? "max" : Math.max(1, units));
  }

  static String bytes(long bytes) {
    return "varbinary(%s)".formatted(bytes > 8000 ? "max" : Math.max(1, bytes));
  }

  /** Whether it pads a shorter value. */
  static boolean isFixed(SqlType type) {
    return type.is("nchar") || type.is("binary");
  }

  /** Empty if it is no exact number. */
  static Optional<DecimalDigits> digits(SqlType type) {
    return type.isDecimal()
        ? Optional.of(type.digits())
        : Optional.ofNullable(DIGITS.get(type.base()));
  }

  /** How many digits a time has after its seconds. */
  static int fraction(SqlType type) {
    return type.is("datetime") ? 3 : type.size();
  }

  /** Whether a type keeps every value of another. Collations aside. */
  private static boolean holds(SqlType type, SqlType other) {
    int size = type.size();
    return switch (type.base()) {
      case "decimal", "numeric" -> digits(other).filter(type.digits()::holds).isPresent();
      case "nvarchar" -> other.isNationalText() && size >= other.size();
      case "varbinary" ->
          other.isBinary()
              ? size >= other.size()
              : other.base().matches(SERIALIZED) && size == SqlType.MAX;
      case "datetime2" -> other.base().matches("(small)?datetime2?") && size >= fraction(other);
      case "time", "datetimeoffset" -> type.is(other.base()) && size >= other.size();
      default -> type.holds(other, FAMILIES);
    };
  }

  /**
   * The server limits the bytes that a key has, and not those that its types could have. So its
   * strings need not share them out: a key that is too long is refused when it is written.
   */
  private static String forKey(String declaration) {
    SqlType type = SqlType.parse(declaration);
    int room = type.size() == SqlType.MAX ? CLUSTERED_KEY_BYTES : KEY_BYTES;
    if (type.stringBytes() <= room) {
      return declaration;
    }
    return type.isNationalText() ? text(room / 2) : bytes(room);
  }

  /** One collation for all text, since columns of two cannot be joined. */
  private static String collated(String declaration) {
    return SqlType.parse(declaration).isNationalText()
        ? declaration + " COLLATE " + EXACT
        : declaration;
  }

  private String natural(ColumnType type) {
    Optional<String> own = type.declarationIn(SqlServerDatabase.SQLSERVER);
    return own.filter(declared -> declared.matches(kept(type.kind())))
        .orElseGet(() -> byKind(type, own.isPresent()));
  }

  /** The source's declarations that differ from those for their kinds. */
  private static String kept(Kind kind) {
    return switch (kind) {
      case INT16 -> "tinyint";
      case DECIMAL -> "(small)?money";
      case STRING -> "nchar\\(([1-9]\\d{0,2}|[1-3]\\d{3}|4000)\\)";
      case BYTES -> "binary\\(([1-9]\\d{0,2}|[1-7]\\d{3}|8000)\\)|" + SERIALIZED;
      case XML -> "xml";
      case TIMESTAMP -> "(small)?datetime";
      default -> "(?!)";
    };
  }

  private static String byKind(ColumnType type, boolean own) {
    long length = type.length().orElse(SqlType.MAX);
    int fraction = type.fractionDigits();
    return switch (type.kind()) {
      case BOOLEAN -> "bit";
      case INT16 -> "smallint";
      case INT32 -> "int";
      case INT64 -> "bigint";
      case FLOAT32 -> "real";
      case FLOAT64 -> "float";
      case DECIMAL, VARIABLE_DECIMAL -> DecimalDigits.nearest(type, WIDEST).toString();
      // Other engines count characters, of which some take two units.
      case STRING -> text(own ? length : 2 * length);
      case BYTES -> bytes(length);
      case UUID -> "uniqueidentifier";
      // The types for JSON and XML respell a document.
      case JSON, XML, ARRAY -> text(SqlType.MAX);
      case DATE -> "date";
      case TIME -> "time(%s)".formatted(fraction);
      case NANO_TIME -> "time(7)";
      case TIMESTAMP -> "datetime2(%s)".formatted(fraction);
      case NANO_TIMESTAMP -> "datetime2(7)";
      case ZONED_TIMESTAMP -> "datetimeoffset(%s)".formatted(fraction);
      case ZONED_TIME, INTERVAL -> text(100);
    };
  }
}
