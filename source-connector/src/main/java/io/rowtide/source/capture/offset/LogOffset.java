package io.rowtide.source.capture.offset;

/**
 * A place in a log: everything up to and including ({@code log}, {@code ordinal}) has been read.
 *
 * @param origin in the engine's own terms, which log this is and what else it needs to resume
 */
public record LogOffset(String origin, long log, long ordinal) {
  public boolean isAfter(LogOffset other) {
    return log != other.log ? Long.compareUnsigned(log, other.log) > 0 : ordinal > other.ordinal;
  }
}
