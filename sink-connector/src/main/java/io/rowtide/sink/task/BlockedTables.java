package io.rowtide.sink.task;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.StreamApplier;
import io.rowtide.sink.apply.StreamBuffer;
import io.rowtide.sink.fault.TableBlockedException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops the tables that cannot go on, among them those whose gaps nothing has closed in time. */
final class BlockedTables {
  private static final Logger log = LoggerFactory.getLogger(BlockedTables.class);

  private final Settings settings;

  /** The reasons of those that are to fail the task. */
  private final List<String> failures = new ArrayList<>();

  BlockedTables(Settings settings) {
    this.settings = settings;
  }

  void stop(StreamBuffer buffer, String reason) {
    buffer.stop();
    TableId table = buffer.stream().table();
    if (settings.get(BlockAction.SETTING, table) == BlockAction.FAIL) {
      failures.add(reason);
    } else {
      log.error("{} is paused until the task restarts. {}", table, reason);
    }
  }

  /** Returns whether any gap is still open. */
  boolean checkGaps(List<StreamApplier> appliers, long nowMs, boolean behind) {
    boolean open = false;
    for (StreamApplier applier : appliers) {
      StreamBuffer buffer = applier.buffer();
      if (!buffer.hasWork()) {
        buffer.gaps().expired(nowMs, behind).ifPresent(reason -> stop(buffer, reason));
      }
      open |= buffer.gaps().isOpen();
    }
    return open;
  }

  boolean failTask() {
    return !failures.isEmpty();
  }

  /** Comes after the flush, so that the other tables have had their turn. */
  void throwAnyFailure() {
    if (failTask()) {
      throw new TableBlockedException(String.join("\n", failures));
    }
  }
}
