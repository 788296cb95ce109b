package io.rowtide.source.capture.offset;

import io.rowtide.core.Digest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What tells a database from others, and shows that a replica or a restored copy descends from it.
 * Each part is a hash.
 *
 * @param name equal only for the same database, with the same history
 * @param alias what its descendants know it by; on PostgreSQL, its name and its timeline
 * @param ancestors the aliases of the databases whose writes it holds
 */
public record DatabaseIdentity(String name, String alias, List<String> ancestors) {
  public static DatabaseIdentity of(String name, String alias, Collection<String> ancestors) {
    return new DatabaseIdentity(
        hash(name), hash(alias), ancestors.stream().map(DatabaseIdentity::hash).sorted().toList());
  }

  /** An offset may have the name alone. */
  static DatabaseIdentity parse(String text) {
    List<String> parts = List.of(text.split(",", -1));
    return parts.size() == 1
        ? new DatabaseIdentity(text, text, List.of())
        : new DatabaseIdentity(parts.get(0), parts.get(1), parts.subList(2, parts.size()));
  }

  /** The identity of something in this database, which copies of the database have too. */
  public DatabaseIdentity holding(String id) {
    List<String> all = new ArrayList<>(ancestors);
    // Where the user may not see the database's name, all databases would seem related.
    if (!name.equals(hash(""))) {
      all.add(name);
    }
    return new DatabaseIdentity(hash(id), alias, all);
  }

  /** Whether one of the two descends from the other, or both from a third. */
  boolean isRelatedTo(DatabaseIdentity stored) {
    return stored.ancestors.contains(name) || stored.parts().anyMatch(ancestors::contains);
  }

  /**
   * Whether this is the same database on another branch of its history, as a promoted replica is.
   * An identity whose alias is just its name tells of no branch.
   */
  boolean hasBranchedFrom(DatabaseIdentity stored) {
    return name.equals(stored.name)
        && !alias.equals(stored.alias)
        && !alias.equals(name)
        && !stored.alias.equals(name);
  }

  String text() {
    return String.join(",", parts().toList());
  }

  private Stream<String> parts() {
    return Stream.concat(Stream.of(name, alias), ancestors.stream());
  }

  private static String hash(String text) {
    return Digest.hex(12, text);
  }
}
