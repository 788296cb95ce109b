package io.rowtide.core.chain;

import io.rowtide.core.settings.Setting;

/** What a source reads again when a partition's rows change unlogged. */
public enum PartitionSnapshot {
  RANGE,
  TABLE;

  /** The source's setting, which a sink offers as a remedy. */
  public static final Setting<PartitionSnapshot> SETTING =
      Setting.choice("snapshot.partitions", PartitionSnapshot.class)
          .orElse("range")
          .perTable()
          .doc(
              "What log and trigger capture read when a partition is dropped, truncated or attached. range reads only its range of values, where that is known. table reads the whole table, for a sink that masks or retypes the partition column.");
}
