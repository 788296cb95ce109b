package io.rowtide.sink.store.jdbc.write;

/**
 * What a write found.
 *
 * @param addedRow whether the mirror now certainly has a row
 * @param missedRow whether an update with unchanged cells found no row to take them from
 */
public record Written(boolean addedRow, boolean missedRow) {}
