package io.rowtide.cluster.config;

import io.rowtide.sink.settings.ShardValue;
import java.util.Collection;
import java.util.TreeSet;

/**
 * Several sources that one sink merges. The name of each ends the prefix of its topics, after a
 * dot, from where the sink takes it for the shard's value.
 */
public final class NamedSources {
  /** The name of a source that has a sink to itself. */
  public static final String SOLE = "";

  public static final ShardValue NAME = new ShardValue("{source}");

  /** Says what {@link #isName} takes. */
  public static final String NAME_RULE =
      "a name of up to 40 letters a to z, digits, hyphens and underscores";

  private NamedSources() {}

  public static boolean isName(String name) {
    return name.matches("[A-Za-z0-9][\\w-]{0,39}");
  }

  /** The prefix of one source's topics. */
  public static String prefix(String ofSink, String name) {
    return name.equals(SOLE) ? ofSink : ofSink + "." + name;
  }

  /** A regular expression for the prefixes of just these sources. */
  public static String prefixes(String ofSink, Collection<String> names) {
    return "%s\\.(?:%s)".formatted(ofSink, String.join("|", new TreeSet<>(names)));
  }
}
