package io.rowtide.core.change;

/** What a change did. */
public enum Op {
  SNAPSHOT("r"),
  INSERT("c"),
  UPDATE("u"),
  DELETE("d"),
  TRUNCATE("t");

  private final String code;

  Op(String code) {
    this.code = code;
  }

  /** The envelope's {@code op}. */
  public String code() {
    return code;
  }

  /** What a flat row's {@code _op} has. */
  public String letter() {
    return switch (this) {
      case SNAPSHOT -> "S";
      case INSERT -> "I";
      case UPDATE -> "U";
      case DELETE, TRUNCATE -> "D";
    };
  }
}
