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
}
