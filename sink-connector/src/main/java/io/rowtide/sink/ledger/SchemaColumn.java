package io.rowtide.sink.ledger;

/** A column in one schema version: what the source called it, and what it calls for. */
public record SchemaColumn(
    String sourceName, String sourceType, String mirrorName, String mirrorType, boolean inKey) {

  public SchemaColumn withMirrorType(String type) {
    return new SchemaColumn(sourceName, sourceType, mirrorName, type, inKey);
  }
}
