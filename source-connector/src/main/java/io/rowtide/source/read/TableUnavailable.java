package io.rowtide.source.read;

/** A table cannot be read just now: it is locked, or it is no longer as it was described. */
public final class TableUnavailable extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean changed;

  private TableUnavailable(boolean changed) {
    super(null, null, false, false);
    this.changed = changed;
  }

  public static TableUnavailable busy() {
    return new TableUnavailable(false);
  }

  public static TableUnavailable changed() {
    return new TableUnavailable(true);
  }

  /** Whether the catalog must be checked before trying again. */
  public boolean isChanged() {
    return changed;
  }
}
