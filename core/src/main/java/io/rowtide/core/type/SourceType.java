package io.rowtide.core.type;

/**
 * A type in one engine's words.
 *
 * @param engine the engine's name, as in an event's {@code source.connector}
 * @param declaration such as {@code character varying(20)} or {@code integer[]}
 * @param detail what the declaration leaves out, and no value depends on; or empty. In PostgreSQL
 *     it is an extension's type, such as {@code vector(3)}. In MySQL it is {@link #TINYINT_1}, or a
 *     string's character set if that is not utf8mb4.
 */
public record SourceType(String engine, String declaration, String detail) {
  /** How MySQL spells a boolean. */
  public static final String TINYINT_1 = "tinyint(1)";

  /** An instant whose offset is part of the value, from an engine that sinks know nothing of. */
  public static final String WITH_OFFSET = "timestamp with offset";

  public SourceType(String engine, String declaration) {
    this(engine, declaration, "");
  }
}
