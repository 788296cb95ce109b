package io.rowtide.sink.store.jdbc.engine.mysql;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.Digits;
import io.rowtide.sink.type.SourceTypes;
import java.util.List;

/** Picks a column's type: the source's own if this server has it, else one for its kind. */
public final class MySqlTypes implements TypeRules {
  private static final Digits WIDEST = new Digits(65, 30);
  private static final int LONGEST_VARCHAR = 16_383;

  /** For a time with a seventh digit, or an offset. */
  private static final String FINE_TIME = "varchar(40)";

  /** A pattern that nothing matches. */
  private static final String NONE = "(?!)";

  private final ServerTraits server;

  public MySqlTypes(ServerTraits server) {
    this.server = server;
  }

  @Override
  public String declare(ColumnType type) {
    return collated(natural(type));
  }

  @Override
  public List<String> declare(List<ColumnType> types, List<Integer> key) {
    return RowLimits.fit(types.stream().map(this::natural).toList(), key).stream()
        .map(this::collated)
        .toList();
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    TypeName actual = TypeName.parse(existing);
    TypeName natural = TypeName.parse(declare(wanted.type()));
    TypeName declared = TypeName.parse(wanted.declaration());
    if (wanted.inKey() && (actual.isLarge() || !actual.collation().equals(declared.collation()))) {
      return false;
    }
    // Where the key's bytes had to be shared out, the user may share them otherwise.
    boolean shared =
        wanted.inKey() && !declared.equals(natural) && actual.base().equals(declared.base());
    return shared || actual.holds(natural) || actual.holds(declared);
  }

  private String collated(String declaration) {
    return TypeName.parse(declaration).isText()
        ? declaration + " COLLATE " + server.collation()
        : declaration;
  }

  private String natural(ColumnType type) {
    SourceType declared = type.sourceType();
    if (declared != null && SourceTypes.isOfMySql(type)) {
      String text = declared.declaration();
      boolean sameEngine = declared.engine().equals(server.engine());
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
      case DECIMAL, VARIABLE_DECIMAL -> decimal(Digits.nearest(type, WIDEST));
      case STRING ->
          SourceTypes.length(type)
              .filter(length -> length <= LONGEST_VARCHAR)
              .map("varchar(%s)"::formatted)
              .orElse("longtext");
      case BYTES -> "longblob";
      case UUID -> "char(36)";
      // MySQL's JSON type reorders keys, drops repeated ones and rounds numbers.
      case JSON, XML, ARRAY -> "longtext";
      case DATE -> "date";
      case TIME -> "time(%s)".formatted(SourceTypes.fraction(type));
      // In UTC. TIMESTAMP has only the years from 1970 to 2038.
      case TIMESTAMP, ZONED_TIMESTAMP ->
          SourceTypes.hasOwnOffset(type)
              ? FINE_TIME
              : "datetime(%s)".formatted(SourceTypes.fraction(type));
      case NANO_TIME, NANO_TIMESTAMP -> FINE_TIME;
      case ZONED_TIME, INTERVAL -> "varchar(100)";
    };
  }

  private static String decimal(Digits digits) {
    int excess = Math.max(0, digits.scale() - WIDEST.scale());
    return new Digits(digits.precision() - excess, digits.scale() - excess).toString();
  }
}
