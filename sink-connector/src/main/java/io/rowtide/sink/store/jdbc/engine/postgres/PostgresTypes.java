package io.rowtide.sink.store.jdbc.engine.postgres;

import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.type.SourceTypes;
import java.util.Optional;
import java.util.regex.Pattern;

/** Picks a column's type: the source's own if it is built in, else one for its kind. */
public final class PostgresTypes implements TypeRules {
  private static final int FIRST_WITH_ANY_SCALE = 15;
  private static final int MOST_DIGITS = 1000;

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

  public PostgresTypes(int version) {
    this.version = version;
  }

  @Override
  public String declare(ColumnType type) {
    return declaration(type)
        .filter(declared -> BUILT_IN.matcher(declared.replaceFirst("\\[]\\z", "")).matches())
        .filter(declared -> type.kind() != Kind.ARRAY || declared.endsWith("[]"))
        .filter(declared -> isValidHere(TypeName.parse(declared)))
        .orElseGet(() -> byKind(type));
  }

  @Override
  public boolean holds(String existing, MirrorColumn wanted) {
    return TypeName.parse(existing).holds(TypeName.parse(wanted.declaration()));
  }

  private static Optional<String> declaration(ColumnType type) {
    return Optional.ofNullable(type.sourceType())
        .filter(declared -> declared.engine().equals(PostgresDatabase.ENGINE))
        .map(SourceType::declaration);
  }

  private boolean isValidHere(TypeName type) {
    return !type.base().equals("numeric") || !type.isLimited() || fits(type.size(), type.scale());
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
      case TIME -> SourceTypes.isDuration(type) ? "interval" : "time without time zone";
      case TIMESTAMP -> "timestamp without time zone";
      case ZONED_TIMESTAMP -> SourceTypes.hasOwnOffset(type) ? "text" : "timestamp with time zone";
      case ZONED_TIME -> "time with time zone";
      case INTERVAL -> "interval";
      // An array's type does not tell its dimensions.
      case ARRAY -> declare(type.requireElement()).replace("[]", "") + "[]";
    };
  }
}
