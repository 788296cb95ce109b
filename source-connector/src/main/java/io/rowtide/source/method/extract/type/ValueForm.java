package io.rowtide.source.method.extract.type;

/** How a value was written, which limits the types that can be inferred from it. */
public enum ValueForm {
  /** A CSV field, which may be anything. */
  FIELD,
  /** An empty field of a file that quotes them all: empty text in a text column, and else NULL. */
  BLANK,
  /** A JSON string, which may be a date or a time but is no number. */
  STRING,
  /** A JSON number or boolean. */
  LITERAL,
  /** The JSON of an object or an array. */
  NESTED,
  /** The plain text of a value, in a column whose file gives its type. */
  TYPED
}
