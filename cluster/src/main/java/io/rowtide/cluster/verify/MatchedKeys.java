package io.rowtide.cluster.verify;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the mirror's rows that the source also has. Most keys are integers that lie close
 * together, and take a bit each. The others go to a file.
 */
final class MatchedKeys implements AutoCloseable {
  private static final int BLOCK_BITS = 4096;
  private static final int MOST_BLOCKS = 32_768;
  private static final int MOST_DIGITS = 18;
  private static final long NO_NUMBER = -1;

  private final Map<Long, BitSet> blocks = new HashMap<>();
  private @Nullable RowCounter others;

  void add(List<String> name) {
    long number = number(name);
    if (number != NO_NUMBER && blocks.size() < MOST_BLOCKS) {
      blocks.computeIfAbsent(number / BLOCK_BITS, unused -> new BitSet(BLOCK_BITS));
    }
    BitSet block = blockOf(number);
    if (block != null) {
      block.set((int) (number % BLOCK_BITS));
      return;
    } else if (others == null) {
      others = new RowCounter();
    }
    others.add(name, 1);
  }

  boolean contains(List<String> name) {
    long number = number(name);
    BitSet block = blockOf(number);
    return block != null
        ? block.get((int) (number % BLOCK_BITS))
        : others != null && others.count(name) > 0;
  }

  private @Nullable BitSet blockOf(long number) {
    return number == NO_NUMBER ? null : blocks.get(number / BLOCK_BITS);
  }

  /** Only a number's one plain spelling counts, since the texts 7 and 007 are two keys. */
  private static long number(List<String> name) {
    String text = name.get(0);
    if (name.size() > 1 || text.isEmpty() || text.length() > MOST_DIGITS || text.charAt(0) == '0') {
      return NO_NUMBER;
    }
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return NO_NUMBER;
      }
    }
    return Long.parseLong(text);
  }

  @Override
  public void close() {
    if (others != null) {
      others.close();
    }
  }
}
