package io.rowtide.core.change;

/** A table's name, in the database's own letter case. */
public record TableId(String schema, String name) {
  @Override
  public String toString() {
    return schema + "." + name;
  }
}
