package io.rowtide.lake.objectstore;

import java.time.Instant;

/**
 * A file in a listing.
 *
 * @param stamp changes when the file does
 */
public record StoredObject(String key, long size, Instant modified, String stamp) {}
