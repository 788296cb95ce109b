package io.rowtide.sink.fault;

/** An update left a cell unchanged, and the mirror does not have the row that should hold it. */
public final class MissingRow extends RuntimeException {
  private static final long serialVersionUID = 1;
}
