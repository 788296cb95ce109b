package io.rowtide.core.batch;

import io.rowtide.core.settings.Setting;

/** How a source lays its changes out in records. */
public enum SourceRecordFormat {
  EVENT,
  BATCH;

  /** The source's setting, which a sink offers as a remedy. */
  public static final Setting<SourceRecordFormat> SETTING =
      Setting.choice("record.format", SourceRecordFormat.class)
          .orElse("event")
          .perTable()
          .doc(
              "event sends a record for each change, in Debezium's envelope, which other consumers read. batch sends many changes in one record, which is many times faster, needs no tuning, and carries rows of up to 256 MiB. Rowtide's sinks read both, so you can change it at any time.");
}
