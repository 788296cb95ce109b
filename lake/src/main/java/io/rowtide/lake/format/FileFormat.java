package io.rowtide.lake.format;

import java.util.List;

/** The kinds of file. */
public enum FileFormat {
  PARQUET("parquet"),
  CSV("csv"),
  JSONLINES("jsonl", "ndjson", "json");

  @SuppressWarnings("ImmutableEnumChecker") // List.of gives a list that cannot change.
  private final List<String> extensions;

  FileFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  /** With no dot. The first is the usual one. */
  public List<String> extensions() {
    return extensions;
  }
}
