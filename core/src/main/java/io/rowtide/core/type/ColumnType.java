package io.rowtide.core.type;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column in an event.
 *
 * @param sourceType the type as its database declares it, such as {@code numeric(12,2)}. It comes
 *     from a topic, so check it against known types before it reaches SQL.
 * @param precision the digits of a {@link Kind#DECIMAL}, or zero if unknown
 * @param scale the scale of a {@link Kind#DECIMAL}, which can be negative
 * @param element the type of an {@link Kind#ARRAY}'s elements
 */
public record ColumnType(
    Kind kind,
    @Nullable SourceType sourceType,
    int precision,
    int scale,
    @Nullable ColumnType element) {
  private static final int USUAL_FRACTION = 6;
  private static final Pattern LENGTH =
      Pattern.compile("(?:n?(?:var)?(?:char|binary)|character|character varying)\\((\\d{1,8})\\)");
  private static final Pattern FRACTION =
      Pattern.compile("(?:time|timestamp|datetime|datetime2|datetimeoffset)\\(([0-7])\\).*");

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, null, 0, 0, null);
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, null, precision, scale, null);
  }

  public static ColumnType arrayOf(ColumnType element) {
    return new ColumnType(Kind.ARRAY, null, 0, 0, element);
  }

  public ColumnType declaredAs(SourceType declared) {
    return new ColumnType(kind, declared, precision, scale, element);
  }

  /** The same type, which must be declared, with a {@link SourceType#detail}. */
  public ColumnType detailed(String detail) {
    SourceType declared = Objects.requireNonNull(sourceType, "not declared");
    return declaredAs(new SourceType(declared.engine(), declared.declaration(), detail));
  }

  /** See {@link SourceType#detail}. */
  public String detail() {
    return sourceType == null ? "" : sourceType.detail();
  }

  public ColumnType requireElement() {
    return Objects.requireNonNull(element, "not an array");
  }

  /**
   * The source's declaration, if the source is this engine. A target may then use it as its own.
   */
  public Optional<String> declarationIn(String engine) {
    return sourceType != null && sourceType.engine().equals(engine)
        ? Optional.of(sourceType.declaration())
        : Optional.empty();
  }

  public boolean has(SourceTypeQuirk quirk) {
    return sourceType != null && quirk.isOf(sourceType.engine());
  }

  /** Whether it is a time that can be negative, or longer than a day. */
  public boolean isDuration() {
    return kind == Kind.TIME && has(SourceTypeQuirk.TIME_IS_DURATION);
  }

  /** Whether it is an instant whose offset is part of the value. */
  public boolean hasOwnOffset() {
    return kind == Kind.ZONED_TIMESTAMP
        && (has(SourceTypeQuirk.KEEPS_OFFSETS)
            || (sourceType != null && sourceType.declaration().equals(SourceType.WITH_OFFSET)));
  }

  /** The most characters or bytes that a value has; empty if no limit is declared. */
  public Optional<Integer> length() {
    return declaredNumber(LENGTH);
  }

  /** How many digits a time has after its seconds. */
  public int fractionDigits() {
    if (sourceType != null
        && has(SourceTypeQuirk.COARSE_DATETIMES)
        && sourceType.declaration().endsWith("datetime")) {
      return sourceType.declaration().equals("datetime") ? 3 : 0;
    }
    return declaredNumber(FRACTION).orElse(USUAL_FRACTION);
  }

  private Optional<Integer> declaredNumber(Pattern pattern) {
    return Optional.ofNullable(sourceType)
        .map(declared -> pattern.matcher(declared.declaration()))
        .filter(Matcher::matches)
        .map(found -> Integer.valueOf(found.group(1)));
  }
}
