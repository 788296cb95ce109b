package io.rowtide.source.read;

/** A table cannot be read just now: it is locked, or it is no longer as it was described. */
public final class Unavailable extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean changed;

  private Unavailable(boolean changed) {
    super(null, null, false, false);
    this.changed = changed;
  }

  public static Unavailable busy() {
    return new Unavailable(false);
  }

  public static Unavailable changed() {
    return new Unavailable(true);
  }

  /** Whether the catalog must be checked before trying again. */
  public boolean isChanged() {
    return changed;
  }
}
