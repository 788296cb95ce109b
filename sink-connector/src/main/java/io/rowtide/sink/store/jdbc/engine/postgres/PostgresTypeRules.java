package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.DecimalDigits;
import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Picks a column's type: the source's own if this database has it, else one for its kind. */
public final class PostgresTypeRules implements TypeRules {
  private static final int FIRST_WITH_ANY_SCALE = 15;
  private static final int MOST_DIGITS = 1000;
  private static final int FINEST_FRACTION = 6;
  private static final List<List<String>> FAMILIES =
      List.of(List.of("smallint", "integer", "bigint"), List.of("real", "double precision"));
  private static final Map<String, Integer> INTEGER_DIGITS =
      Map.of("smallint", 5, "integer", 10, "bigint", 19);

  /** As {@code format_type} writes them. Types that name things in one database are left out. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          String.join(
              "|",
              "boolean|smallint|integer|bigint|real|double precision|money",
              "numeric(\\([1-9]\\d{0,3},-?\\d{1,4}\\))?",
              "text|name|\"char\"|bpchar|\"bit\"|bytea|uuid|json|jsonb|jsonpath|xml",
              "(character|bit)( varying)?\\([1-9]\\d{0,7}\\)|(character|bit) varying",
              "date|time(stamp)?(\\([0-6]\\))? with(out)? time zone",
              "interval (year|month|day|hour|minute|year to month|day to hour|(day|hour) to minute)",
              "interval( ((day|hour|minute) to )?second)?(\\([0-6]\\))?",
              "inet|cidr|macaddr8?|point|line|lseg|box|path|polygon|circle|tsvector|tsquery",
              "(int4|int8|num|ts|tstz|date)(multi)?range",
              "oid|xid8?|cid|tid|pg_lsn|pg_snapshot|txid_snapshot"));

  private final int version;
  private final PostgresExtensionTypes extensions;

  public PostgresTypeRules(int version) {
    this(version, new PostgresExtensionTypes());
  }

  PostgresTypeRules(int version, PostgresExtensionTypes extensions) {
    this.version = version;
    this.extensions = extensions;
  }

  @Override
  public String declare(ColumnType type) {
    return extensions.declare(type).orElseGet(() -> builtIn(type));
  }

  @Override
  public List<String> declare(List<ColumnType> types, List<Integer> key) {
    return IntStream.range(0, types.size())
        .mapToObj(
            i ->
                key.contains(i) && PostgresExtensionTypes.isLoose(types.get(i))
                    ? builtIn(types.get(i))
                    : declare(types.get(i)))
        .toList();
  }

  /** A column that was made before the database had its extension stays as it is. */
  @Override
  public List<String> declareIn(TargetTable table, List<MirrorColumn> wanted) {
    List<String> declared = new ArrayList<>();
    for (MirrorColumn column : wanted) {
      TargetTable.Column existing = table.columns().get(column.name());
      boolean stays = existing != null && holdsAsText(existing.type(), column.type());
      declared.add(stays ? builtIn(column.type()) : column.declaration());
    }
    return declared;
  }

  private String builtIn(ColumnType type) {
    return type.declarationIn(PostgresDatabase.ENGINE)
        .filter(declared -> BUILT_IN.matcher(declared.replaceFirst("\\[]\\z", "")).matches())
        .filter(declared -> type.kind() != Kind.ARRAY || declared.endsWith("[]"))
        .filter(declared -> isValidHere(SqlType.parse(declared)))
        .orElseGet(() -> byKind(type));
  }

  /** The cast from {@code character} pads or trims as it did at the source. */
  @Override
  public boolean widens(String declaration, String existing) {
    SqlType type = parse(declaration);
    SqlType old = parse(existing);
    boolean fromPadded =
        old.is("character") && type.base().startsWith("character") && type.array() == old.array();
    return fromPadded ? limit(type) >= limit(old) : holds(type, old);
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    if (PostgresExtensionTypes.holds(existing, wanted.type())) {
      return !(wanted.inKey() && PostgresExtensionTypes.isLoose(wanted.type()));
    }
    return holdsAsText(existing, wanted.type())
        || holds(parse(existing), parse(wanted.declaration()));
  }

  /** Whether the type is an extension's, and the column keeps its text. */
  private boolean holdsAsText(String existing, ColumnType type) {
    return !type.detail().isEmpty() && holds(parse(existing), parse(builtIn(type)));
  }

  /** A type with no limits is the widest of its base. */
  private static boolean holds(SqlType type, SqlType other) {
    Integer digits = INTEGER_DIGITS.get(other.base());
    boolean same = type.is(other.base());
    if (type.array() != other.array()) {
      return false;
    } else if (type.is("numeric") && digits != null) {
      return !type.limited() || type.digits().holds(new DecimalDigits(digits, 0));
    } else if (same
        ? type.base().matches("(time|interval).*")
        : type.is("interval") && other.base().startsWith("interval ")) {
      return limit(type) >= Math.min(limit(other), FINEST_FRACTION);
    } else if (same && type.base().endsWith(" varying")) {
      return limit(type) >= limit(other);
    }
    return (same && type.is("numeric") && !type.limited()) || type.holds(other, FAMILIES);
  }

  private static SqlType parse(String type) {
    return SqlType.parse(type.replaceFirst("^text(?=(\\[])?$)", "character varying"));
  }

  private static int limit(SqlType type) {
    return type.limited() ? type.size() : SqlType.MAX;
  }

  private boolean isValidHere(SqlType type) {
    return !type.is("numeric") || !type.limited() || fits(type.size(), type.scale());
  }

  private boolean fits(int precision, int scale) {
    boolean anyScale = version >= FIRST_WITH_ANY_SCALE;
    return precision >= 1
        && precision <= MOST_DIGITS
        && (anyScale ? Math.abs(scale) <= MOST_DIGITS : scale >= 0 && scale <= precision);
  }

  private String byKind(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT16 -> "smallint";
      case INT32 -> "integer";
      case INT64 -> "bigint";
      case FLOAT32 -> "real";
      case FLOAT64 -> "double precision";
      case DECIMAL ->
          fits(type.precision(), type.scale())
              ? "numeric(%s,%s)".formatted(type.precision(), type.scale())
              : "numeric";
      case VARIABLE_DECIMAL -> "numeric";
      case STRING, NANO_TIME, NANO_TIMESTAMP -> "text";
      case BYTES -> "bytea";
      case JSON -> "json";
      case UUID -> "uuid";
      case XML -> "xml";
      case DATE -> "date";
      case TIME -> type.isDuration() ? "interval" : "time without time zone";
      case TIMESTAMP -> "timestamp without time zone";
      case ZONED_TIMESTAMP -> type.hasOwnOffset() ? "text" : "timestamp with time zone";
      case ZONED_TIME -> "time with time zone";
      case INTERVAL -> "interval";
      // An array's type does not tell its dimensions.
      case ARRAY -> declare(type.requireElement()).replace("[]", "") + "[]";
    };
  }
}
