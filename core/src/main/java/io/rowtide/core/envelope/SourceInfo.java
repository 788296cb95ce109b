package io.rowtide.core.envelope;

import org.jspecify.annotations.Nullable;

/**
 * What all of a connector's events say of where they came from.
 *
 * @param engine such as {@code postgresql}
 * @param prefix the connector's {@code topic.prefix}
 * @param database null where a table's schema is its database
 */
public record SourceInfo(String engine, String prefix, @Nullable String database) {}
