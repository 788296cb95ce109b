package io.rowtide.source.capture.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The log that a server keeps for one connector's slot.
 *
 * @param heldBytes null if there is no such slot
 * @param capBytes the most that the server would keep for it; null if nothing limits that
 * @param capStatement what sets a limit; null if there is one
 */
public record LogRetention(
    String slot, @Nullable Long heldBytes, @Nullable Long capBytes, @Nullable String capStatement) {
  private static final double MEGABYTE = 1 << 20;
  private static final double GIGABYTE = 1 << 30;

  /** How much it holds, and the danger if there is no limit. */
  public List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    if (heldBytes != null) {
      sentences.add(
          "The slot %s holds %s of the source's log%s."
              .formatted(
                  slot,
                  size(heldBytes),
                  capBytes == null ? "" : ", and may hold up to " + size(capBytes)));
    }
    if (capStatement != null) {
      sentences.add(
          "Nothing limits the log that the slot %s holds, so it can fill the source's disk while the connector is down. With a size that the disk can spare, run: %s On a managed service or under Patroni, set that parameter in its configuration."
              .formatted(slot, capStatement));
    }
    return sentences;
  }

  private static String size(long bytes) {
    return bytes < GIGABYTE
        ? String.format(Locale.ROOT, "%.1f MB", bytes / MEGABYTE)
        : String.format(Locale.ROOT, "%.1f GB", bytes / GIGABYTE);
  }
}
