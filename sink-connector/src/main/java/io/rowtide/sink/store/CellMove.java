package io.rowtide.sink.store;

/**
 * Takes one shard's values out of a column, which is then NULL in the shard's rows. It stands for a
 * rename or a drop in a mirror whose other shards still need the column. In a list, no move's
 * destination is a later move's origin.
 *
 * @param to the column that gets them; empty if they are to go
 */
public record CellMove(String from, String to) {
  public static CellMove clearing(String column) {
    return new CellMove(column, "");
  }

  public boolean clears() {
    return to.isEmpty();
  }
}
