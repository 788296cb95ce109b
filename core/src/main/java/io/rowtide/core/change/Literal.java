package io.rowtide.core.change;

/** A cell that holds the database's text for a value that its Connect type cannot, such as NaN. */
public record Literal(String text) {
  @Override
  public String toString() {
    return "Literal";
  }
}
