package io.rowtide.core.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a user may have meant. Letter case is ignored. */
public final class Typos {
  private Typos() {}

  public static Optional<String> nearest(String typed, Collection<String> names) {
    return names.stream().min(Comparator.comparingInt(name -> distance(typed, name)));
  }

  /** Whether they differ by two swapped letters, or in a name that is not short, by one letter. */
  public static boolean isTypo(String typed, String name) {
    int distance = distance(typed, name);
    return distance == 1
        ? typed.length() > 4
        : distance == 2 && letters(typed).equals(letters(name));
  }

  static int distance(String typed, String name) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(typed.strip().toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }

  private static List<Integer> letters(String name) {
    return name.toLowerCase(Locale.ROOT).chars().sorted().boxed().toList();
  }
}
