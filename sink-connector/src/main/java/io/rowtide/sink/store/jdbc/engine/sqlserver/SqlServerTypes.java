package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.Digits;
import io.rowtide.sink.type.SourceTypes;
import java.util.ArrayList;
import java.util.List;

/**
 * Picks a column's type: the source's own if it is SQL Server's, else one for its kind. Text is
 * always Unicode, since an event does not say which code page a {@code varchar} had.
 */
public final class SqlServerTypes implements TypeRules {
  static final int CLUSTERED_KEY_BYTES = 900;

  private static final int KEY_BYTES = 1700;
  private static final Digits WIDEST = new Digits(38, 18);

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
            .map(TypeName::parse)
            .filter(TypeName::isFixed)
            .mapToLong(TypeName::stringBytes)
            .sum();
    if (fixedBytes > MOST_FIXED_BYTES) {
      declared.replaceAll(type -> type.replaceFirst("^nchar", "nvarchar"));
      declared.replaceAll(type -> type.replaceFirst("^binary", "varbinary"));
    }
    key.forEach(index -> declared.set(index, forKey(declared.get(index))));
    return declared.stream().map(SqlServerTypes::collated).toList();
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    TypeName actual = TypeName.parse(existing);
    boolean isInexact = actual.isText() && !actual.collation().matches(".*_BIN2(_UTF8)?");
    if (wanted.inKey() && (isInexact || actual.size() == TypeName.MAX)) {
      return false;
    }
    return actual.holds(TypeName.parse(wanted.declaration()))
        || actual.holds(TypeName.parse(natural(wanted.type())));
  }

  @Override
  public boolean keepsOffsets() {
    return true;
  }

  /**
   * The server limits the bytes that a key has, and not those that its types could have. So its
   * strings need not share them out: a key that is too long is refused when it is written.
   */
  private static String forKey(String declaration) {
    TypeName type = TypeName.parse(declaration);
    int room = type.size() == TypeName.MAX ? CLUSTERED_KEY_BYTES : KEY_BYTES;
    if (type.stringBytes() <= room) {
      return declaration;
    }
    return type.isText() ? TypeName.text(room / 2) : TypeName.bytes(room);
  }

  /** One collation for all text, since columns of two cannot be joined. */
  private static String collated(String declaration) {
    return TypeName.parse(declaration).isText()
        ? declaration + " COLLATE " + TypeName.EXACT
        : declaration;
  }

  private String natural(ColumnType type) {
    SourceType declared = type.sourceType();
    boolean own = SourceTypes.isOf(type, SqlServerDatabase.SQLSERVER);
    return own && declared != null && declared.declaration().matches(kept(type.kind()))
        ? declared.declaration()
        : byKind(type, own);
  }

  /** The source's declarations that differ from those for their kinds. */
  private static String kept(Kind kind) {
    return switch (kind) {
      case INT16 -> "tinyint";
      case DECIMAL -> "(small)?money";
      case STRING -> "nchar\\(([1-9]\\d{0,2}|[1-3]\\d{3}|4000)\\)";
      case BYTES -> "binary\\(([1-9]\\d{0,2}|[1-7]\\d{3}|8000)\\)|hierarchyid|geometry|geography";
      case XML -> "xml";
      case TIMESTAMP -> "(small)?datetime";
      default -> "(?!)";
    };
  }

  private static String byKind(ColumnType type, boolean own) {
    long length = SourceTypes.length(type).orElse(TypeName.MAX);
    int fraction = SourceTypes.fraction(type);
    return switch (type.kind()) {
      case BOOLEAN -> "bit";
      case INT16 -> "smallint";
      case INT32 -> "int";
      case INT64 -> "bigint";
      case FLOAT32 -> "real";
      case FLOAT64 -> "float";
      case DECIMAL, VARIABLE_DECIMAL -> Digits.nearest(type, WIDEST).toString();
      // Other engines count characters, of which some take two units.
      case STRING -> TypeName.text(own ? length : 2 * length);
      case BYTES -> TypeName.bytes(length);
      case UUID -> "uniqueidentifier";
      // The types for JSON and XML respell a document.
      case JSON, XML, ARRAY -> TypeName.text(TypeName.MAX);
      case DATE -> "date";
      case TIME -> "time(%s)".formatted(fraction);
      case NANO_TIME -> "time(7)";
      case TIMESTAMP -> "datetime2(%s)".formatted(fraction);
      case NANO_TIMESTAMP -> "datetime2(7)";
      case ZONED_TIMESTAMP -> "datetimeoffset(%s)".formatted(fraction);
      case ZONED_TIME, INTERVAL -> TypeName.text(100);
    };
  }
}
