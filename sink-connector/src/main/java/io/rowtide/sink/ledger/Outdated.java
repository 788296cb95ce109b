package io.rowtide.sink.ledger;

/** The ledger or the mirror is no longer as it was read. Roll back, read both, and admit again. */
public final class Outdated extends Exception {
  private static final long serialVersionUID = 1;
}
