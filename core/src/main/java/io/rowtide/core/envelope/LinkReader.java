package io.rowtide.core.envelope;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads one topic's links. An event's prev is nearly always the position read just before. */
final class LinkReader {
  private Position last = Position.START;
  private String lastText = last.toString();

  Link read(
      String position,
      @Nullable String prev,
      long seq,
      long generation,
      @Nullable String scope,
      @Nullable String resumes) {
    Position before = prev == null ? null : prev.equals(lastText) ? last : position(prev);
    last = position(position);
    lastText = position;
    return new Link(
        last, before, seq, generation, scope(scope), resumes == null ? null : position(resumes));
  }

  private static Scope scope(@Nullable String text) {
    try {
      return Scope.parse(text);
    } catch (IllegalArgumentException malformed) {
      throw new DataException(
          "The event's source.scope is not one that this Rowtide knows. Upgrade the plugin.");
    }
  }

  static Position position(String text) {
    try {
      return Position.parse(text);
    } catch (IllegalArgumentException malformed) {
      throw new DataException(
          "The event's source.position or source.prev is not one that Rowtide wrote. Remove the transform that changes it.");
    }
  }
}
