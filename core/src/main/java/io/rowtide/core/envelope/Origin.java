package io.rowtide.core.envelope;

/**
 * What all of a connector's events say of where they came from.
 *
 * @param engine such as {@code postgresql}
 * @param prefix the connector's {@code topic.prefix}
 */
public record Origin(String engine, String prefix, String database) {}
