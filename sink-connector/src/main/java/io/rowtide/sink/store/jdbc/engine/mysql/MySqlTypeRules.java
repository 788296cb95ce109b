package io.rowtide.sink.store.jdbc.engine.mysql;

import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.isLarge;
import static io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeLimits.parse;

import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks a column's type: the source's own if this server has it, else one for its kind. */
public final class MySqlTypeRules implements TypeRules {
  private static final DecimalDigits WIDEST = new DecimalDigits(65, 30);
  private static final int LONGEST_VARCHAR = 16_383;

  /** For a time with a seventh digit, or an offset. */
  private static final String FINE_TIME = "varchar(40)";

  /** Ends the name of a collation that every character set has. */
  private static final String BINARY = "_bin";

  /** A pattern that nothing matches. */
  private static final String NONE = "(?!)";

  private final MySqlServerTraits server;

  public MySqlTypeRules(MySqlServerTraits server) {
    this.server = server;
  }

  @Override
  public String declare(ColumnType type) {
    return collated(natural(type));
  }

  @Override
  public List<String> declare(List<ColumnType> types, List<Integer> key) {
    List<String> natural = types.stream().map(this::natural).toList();
    List<String> collations = types.stream().map(MySqlTypeRules::compactCollation).toList();
    return MySqlRowLimits.fit(natural, collations, key).stream().map(this::collated).toList();
  }

  /** A column that is to be added or retyped gets what room the table's other columns leave. */
  @Override
  public List<String> declareIn(TargetTable table, List<MirrorColumn> wanted) {
    Map<String, TargetTable.Column> staying = new HashMap<>(table.columns());
    List<MirrorColumn> changing = new ArrayList<>();
    for (MirrorColumn column : wanted) {
      TargetTable.Column existing = staying.get(column.name());
      if (!column.inKey() && (existing == null || !holds(existing.type(), column))) {
        staying.remove(column.name());
        changing.add(column);
      }
    }
    List<String> fitted =
        MySqlRowLimits.fitSome(
            Stream.concat(
                    changing.stream().map(column -> natural(column.type())),
                    staying.values().stream().map(TargetTable.Column::type))
                .toList(),
            changing.stream().map(column -> compactCollation(column.type())).toList(),
            IntStream.range(0, changing.size()).boxed().toList());
    return wanted.stream()
        .map(
            column ->
                changing.contains(column)
                    ? collated(fitted.get(changing.indexOf(column)))
                    : column.declaration())
        .toList();
  }

  @Override
  public boolean widens(String declaration, String existing) {
    SqlType type = parse(declaration);
    SqlType old = parse(existing);
    boolean inOneCharset =
        type.isText()
            && old.isText()
            && MySqlTypeLimits.charset(type.collation())
                .equals(MySqlTypeLimits.charset(old.collation()));
    return inOneCharset
        ? MySqlTypeLimits.holdsStrings(type, old)
        : MySqlTypeLimits.holds(type, old);
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    SqlType actual = parse(existing);
    SqlType natural = parse(declare(wanted.type()));
    SqlType declared = parse(wanted.declaration());
    if (wanted.inKey() && (isLarge(actual) || !actual.collation().equals(declared.collation()))) {
      return false;
    }
    // Where the key's bytes had to be shared out, the user may share them otherwise.
    boolean shared = wanted.inKey() && !declared.equals(natural) && actual.is(declared.base());
    boolean inOwnCharset =
        actual.isText()
            && compactCollation(wanted.type())
                .equals(MySqlTypeLimits.charset(actual.collation()) + BINARY);
    return shared
        || (inOwnCharset && MySqlTypeLimits.holdsStrings(actual, natural))
        || MySqlTypeLimits.holds(actual, natural)
        || MySqlTypeLimits.holds(actual, declared);
  }

  /** The source's declaration, if the source is either engine. */
  static Optional<String> declaration(ColumnType type) {
    return type.declarationIn(MySqlDatabase.MYSQL)
        .or(() -> type.declarationIn(MySqlDatabase.MARIADB));
  }

  /** One in the source's character set, if that takes fewer bytes than utf8mb4; else empty. */
  private static String compactCollation(ColumnType type) {
    return declaration(type).isPresent() && MySqlTypeLimits.isSmaller(type.detail())
        ? MySqlTypeLimits.charset(type.detail()) + BINARY
        : "";
  }

  private String collated(String declaration) {
    SqlType type = parse(declaration);
    return type.isText() && type.collation().isEmpty()
        ? declaration + " COLLATE " + server.collation()
        : declaration;
  }

  private String natural(ColumnType type) {
    Optional<String> declared = declaration(type);
    if (declared.isPresent()) {
      String text = declared.get();
      boolean sameEngine = type.declarationIn(server.engine()).isPresent();
      if (text.matches(common(type.kind())) || (sameEngine && text.matches(own(type.kind())))) {
        return text;
      } else if (text.matches("(tiny|medium)?text")) {
        // Their limits are in bytes, and the source's characters may take fewer than these.
        return text.startsWith("tiny") ? "text" : text.equals("text") ? "mediumtext" : "longtext";
      } else if (text.matches("enum|inet[46]")) {
        // An event does not list an enum's labels, none of which is longer than this.
        return "varchar(255)";
      }
    }
    return byKind(type);
  }

  /** The declarations that mean the same to both engines. */
  private static String common(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> "bit\\(1\\)";
      case INT16, INT32, INT64, DECIMAL ->
          "(tiny|small|medium|big)?int( unsigned)?|year|bit\\([1-6]?\\d\\)";
      case STRING -> "char\\(\\d{1,3}\\)";
      case BYTES -> "binary\\(\\d{1,3}\\)|varbinary\\(\\d{1,5}\\)|(tiny|medium|long)?blob";
      case TIME -> "time\\([0-6]\\)";
      default -> NONE;
    };
  }

  /** Those that only one engine has, or whose values differ between them. */
  private String own(Kind kind) {
    return switch (kind) {
      case DECIMAL -> "decimal\\([1-6]?\\d,[1-3]?\\d\\)";
      case STRING -> server.isMariaDb() ? "inet[46]" : NONE;
      case BYTES -> server.hasVectors() ? "geometry|vector\\(\\d{1,5}\\)" : "geometry";
      case JSON -> server.isMariaDb() ? NONE : "json";
      case UUID -> server.isMariaDb() ? "uuid" : NONE;
      case ZONED_TIMESTAMP -> "timestamp\\([0-6]\\)";
      default -> NONE;
    };
  }

  private static String byKind(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "tinyint(1)";
      case INT16 -> "smallint";
      case INT32 -> "int";
      case INT64 -> "bigint";
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case DECIMAL, VARIABLE_DECIMAL -> decimal(DecimalDigits.nearest(type, WIDEST));
      case STRING ->
          type.length()
              .filter(length -> length <= LONGEST_VARCHAR)
              .map("varchar(%s)"::formatted)
              .orElse("longtext");
      case BYTES -> "longblob";
      case UUID -> "char(36)";
      // MySQL's JSON type reorders keys, drops repeated ones and rounds numbers.
      case JSON, XML, ARRAY -> "longtext";
      case DATE -> "date";
      case TIME -> "time(%s)".formatted(type.fractionDigits());
      // In UTC. TIMESTAMP has only the years from 1970 to 2038.
      case TIMESTAMP, ZONED_TIMESTAMP ->
          type.hasOwnOffset() ? FINE_TIME : "datetime(%s)".formatted(type.fractionDigits());
      case NANO_TIME, NANO_TIMESTAMP -> FINE_TIME;
      case ZONED_TIME, INTERVAL -> "varchar(100)";
    };
  }

  private static String decimal(DecimalDigits digits) {
    int excess = Math.max(0, digits.scale() - WIDEST.scale());
    return new DecimalDigits(digits.precision() - excess, digits.scale() - excess).toString();
  }
}
