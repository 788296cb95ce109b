package io.rowtide.core.envelope;

import java.util.List;

/** The names of the columns that a flat record adds to its row. They must differ. */
public record FlatColumnNames(String op, String seq, String syncedAt) {
  List<String> all() {
    return List.of(op, seq, syncedAt);
  }
}
