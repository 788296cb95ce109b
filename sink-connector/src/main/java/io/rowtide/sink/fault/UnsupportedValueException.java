package io.rowtide.sink.fault;

import io.rowtide.core.fault.Remedy;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.SourceTypeQuirk;
import io.rowtide.sink.type.MappedType;
import java.util.List;

/** A value that its column's type cannot hold, and that another type could. */
public final class UnsupportedValueException extends BadValueException {
  private static final long serialVersionUID = 1;

  private final String column;
  private final String remedy;
  private final boolean literal;

  /** Takes the words that follow a column's name, such as "holds a time finer than...". */
  public UnsupportedValueException(String cause) {
    this(cause, MappedType.TEXT);
  }

  /** Also takes the mapping that would hold the value. */
  public UnsupportedValueException(String cause, String remedy) {
    this(cause, remedy, List.of());
  }

  /** Also takes the remedies that are no mapping. */
  public UnsupportedValueException(String cause, String remedy, List<Remedy> others) {
    this(cause, remedy, others, "", false);
  }

  private UnsupportedValueException(
      String message, String remedy, List<Remedy> others, String column, boolean literal) {
    super(message, others);
    this.literal = literal;
    this.remedy = remedy;
    this.column = column;
  }

  /** For a literal that the target has no word for. */
  public static UnsupportedValueException literal(ColumnType type) {
    String value =
        switch (type.kind()) {
          case FLOAT32, FLOAT64, DECIMAL, VARIABLE_DECIMAL -> "NaN or an infinity";
          case DATE, TIMESTAMP, ZONED_TIMESTAMP ->
              type.has(SourceTypeQuirk.ZERO_DATES)
                  ? "a zero or invalid date"
                  : "an infinity or a date out of range";
          case ARRAY -> "an array that is nested, not counted from 1, or has a special value";
          default -> "a special value";
        };
    return new UnsupportedValueException(
        "holds " + value + ", which the mirror's column cannot store",
        MappedType.TEXT,
        List.of(),
        "",
        true);
  }

  @Override
  public UnsupportedValueException in(String name) {
    return new UnsupportedValueException(
        "column " + name + " " + getMessage(), remedy, remedies(), name, literal);
  }

  /** Its name in the mirror. */
  public String column() {
    return column;
  }

  /** Whether the value is one that its event carries as the source's own text. */
  public boolean isLiteral() {
    return literal;
  }

  public String remedy() {
    return remedy;
  }
}
