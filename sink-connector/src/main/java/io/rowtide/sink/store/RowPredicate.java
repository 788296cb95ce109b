package io.rowtide.sink.store;

/**
 * A test of one column, by which the sink asks whether a mirror still has unmasked values. A store
 * that cannot look may say that any row passes, but for {@code EQUALS} that none does. The sink
 * then takes the values for unmasked. For a shard, {@code ANY} and {@code NOT_NULL} must be exact.
 */
public record RowPredicate(Test test, String column, String text) {
  public static final RowPredicate ANY = new RowPredicate(Test.ANY, "", "");

  /** What a row must meet. */
  public enum Test {
    ANY,
    NOT_NULL,
    EQUALS,
    /** The cell does not fit the text, in which _ stands for any character and % for any text. */
    UNLIKE,
    /** The cell is a JSON object that may have a member of that name, in any letter case. */
    HAS_MEMBER
  }
}
