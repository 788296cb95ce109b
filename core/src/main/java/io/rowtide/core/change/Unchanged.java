package io.rowtide.core.change;

/** A cell that the log left out because the change did not touch it. This is not NULL. */
public enum Unchanged {
  CELL
}
