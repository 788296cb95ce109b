package io.rowtide.tests.sink;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.TypeRules;

/** The ledger's table as the first release made it, keyed by mirror and partition alone. */
final class FirstLedger {
  private static final String DEFINITIONS =
      """
      mirror varchar(255) NOT NULL, kafka_partition integer NOT NULL, format integer NOT NULL,
      topic TEXT NOT NULL, source_schema TEXT NOT NULL, source_table TEXT NOT NULL,
      state varchar(32) NOT NULL, reason TEXT, applied_at INSTANT, inserted COUNT, updated COUNT,
      deleted COUNT, duplicates COUNT, flagged COUNT, schema_version integer NOT NULL DEFAULT 0,
      revision bigint NOT NULL, mark TEXT, kafka_offset bigint NOT NULL DEFAULT -1, last_seq COUNT,
      generation COUNT, generation_floor COUNT, needed_generation COUNT, snapshotting FLAG,
      owned FLAG, has_rows FLAG, oldest_seq COUNT, truncated_seq COUNT, flagged_seq COUNT,
      staged_rows COUNT, source_time_ms COUNT, write_mode varchar(32)"""
          .replace('\n', ' ');

  static final String COLUMNS = DEFINITIONS.replaceAll("(\\w+) [^,]*", "$1");

  private FirstLedger() {}

  static String create(String table, TypeRules types) {
    return "CREATE TABLE %s (%s, PRIMARY KEY (mirror, kafka_partition))"
        .formatted(
            table,
            DEFINITIONS
                .replace("COUNT", "bigint NOT NULL DEFAULT 0")
                .replace(
                    "FLAG", types.declare(ColumnType.of(Kind.BOOLEAN)) + " NOT NULL DEFAULT '0'")
                .replace("TEXT", types.declare(ColumnType.of(Kind.STRING)))
                .replace("INSTANT", types.declare(ColumnType.of(Kind.ZONED_TIMESTAMP))));
  }
}
