package io.rowtide.core.type;

/**
 * A type in one engine's words.
 *
 * @param engine the engine's name, as in an event's {@code source.connector}
 * @param declaration such as {@code character varying(20)} or {@code integer[]}
 */
public record SourceType(String engine, String declaration) {}
