package io.rowtide.source.method.extract.type;

import io.rowtide.core.type.CellParsers;
import io.rowtide.core.type.Kind;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds all of one column's values, and then makes cells of them. */
public final class ColumnTyping {
  /** What every value of a column can look like, without saying how it is to be read. */
  public enum Ambiguity {
    DATE_ORDER,
    NUMBER_COMMA
  }

  /** What the narrowest target takes in a decimal of no declared size. */
  private static final int MOST_WHOLE_DIGITS = 20;

  private static final int MOST_FRACTION_DIGITS = 18;
  private static final Pattern LOCAL_DATE =
      Pattern.compile(
          "(\\d\\d?/\\d\\d?/(\\d\\d){1,2}|\\d\\d?[-.]\\d\\d?[-.]\\d{4})( \\d\\d?:\\d\\d.{0,16})?");
  private static final Pattern COMMA_NUMBER =
      Pattern.compile(
          "-?(\\d{1,20},\\d{1,18}|\\d{1,3}((,\\d{3}){1,6}(\\.\\d{1,18})?|(\\.\\d{3}){1,6},\\d{1,18}))");

  private final LocalFormats formats;
  private final @Nullable TextType declared;
  private final @Nullable TextType earlier;
  private @Nullable TextType seen;
  private @Nullable Ambiguity ambiguity;

  /**
   * Takes what is known before any value.
   *
   * @param earlier the type that the column has been sent with, which is never narrowed
   */
  public ColumnTyping(
      LocalFormats formats, @Nullable TextType declared, @Nullable TextType earlier) {
    this.formats = formats;
    this.declared = declared;
    this.earlier = earlier;
  }

  /** Takes the type that a file gives the column. */
  public void observe(TextType type) {
    seen = seen == null ? type : seen.widen(type);
  }

  /** Returns false if the value does not fit the declared type. */
  public boolean observe(String text, ValueForm form) {
    if (declared != null) {
      try {
        cell(text, form, declared);
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException unfit) {
        return false;
      }
    } else if (form == ValueForm.NESTED) {
      observe(TextType.JSON);
    } else if (form != ValueForm.TYPED && form != ValueForm.BLANK && !isText(seen)) {
      TextType type = form == ValueForm.STRING ? ofString(text) : ofField(text, form);
      if (type != null) {
        observe(type);
      }
    }
    return true;
  }

  /** Whether values so far can be read in two ways, and no other value shows them to be text. */
  public @Nullable Ambiguity ambiguity() {
    return ambiguity == null || isText(seen) || isText(earlier) ? null : ambiguity;
  }

  /** A column with no value yet is text, since that holds whatever may come. */
  public TextType type() {
    if (declared != null) {
      return declared;
    } else if (seen == null || isText(earlier)) {
      return earlier == null ? TextType.TEXT : earlier;
    }
    return earlier == null ? seen : earlier.widen(seen);
  }

  /** Takes a value that was observed, and the column's {@link #type}. */
  public @Nullable Object cell(String text, ValueForm form, TextType type) {
    Kind kind = type.type().kind();
    if (kind == Kind.STRING) {
      return text;
    } else if (kind == Kind.JSON && (declared == null || form == ValueForm.NESTED)) {
      return form == ValueForm.NESTED || form == ValueForm.LITERAL ? text : JsonTexts.quote(text);
    } else if (form == ValueForm.BLANK || (form == ValueForm.FIELD && text.isEmpty())) {
      return null;
    }
    boolean local = form == ValueForm.FIELD || form == ValueForm.STRING;
    return type.parser().apply(local ? formats.plain(text, type) : text);
  }

  private static boolean isText(@Nullable TextType type) {
    return type != null && type.type().kind() == Kind.STRING;
  }

  private TextType ofString(String text) {
    IsoTimes.Moment moment = IsoTimes.usual(formats.date(text));
    return moment == null ? TextType.TEXT : moment.type();
  }

  /** Null if it is ambiguous. */
  private @Nullable TextType ofField(String text, ValueForm form) {
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return TextType.BOOLEAN;
    } else if (form == ValueForm.LITERAL) {
      return ofNumber(text.indexOf('e') < 0 && text.indexOf('E') < 0 ? text : expanded(text));
    }
    TextType date = ofString(text);
    TextType type = isText(date) ? ofNumber(formats.number(text)) : date;
    if (!isText(type)) {
      return type;
    } else if (LOCAL_DATE.matcher(text).matches()) {
      ambiguity = Ambiguity.DATE_ORDER;
    } else if (COMMA_NUMBER.matcher(text).matches()) {
      ambiguity = Ambiguity.NUMBER_COMMA;
    } else {
      return type;
    }
    return null;
  }

  private static String expanded(String number) {
    try {
      return CellParsers.number(number).toPlainString();
    } catch (IllegalArgumentException vast) {
      return number;
    }
  }

  /** A number is one only if it would be written the same again, so 007, +1 and -0 are text. */
  private static TextType ofNumber(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int point = -1;
    boolean zero = true;
    for (int at = start; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '.' && point < 0) {
        point = at;
      } else if (next < '0' || next > '9') {
        return TextType.TEXT;
      } else {
        zero &= next == '0';
      }
    }
    int whole = (point < 0 ? text.length() : point) - start;
    int fraction = point < 0 ? 0 : text.length() - point - 1;
    if (whole == 0
        || (whole > 1 && text.charAt(start) == '0')
        || (point >= 0 && fraction == 0)
        || (zero && start > 0 && point < 0)
        || whole > MOST_WHOLE_DIGITS
        || fraction > MOST_FRACTION_DIGITS) {
      return TextType.TEXT;
    }
    return point < 0 && (whole < 19 || new BigInteger(text).bitLength() < Long.SIZE)
        ? TextType.BIGINT
        : TextType.DECIMAL;
  }
}
