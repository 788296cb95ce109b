package io.rowtide.sink;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.store.InspectableStoreFactory;
import java.util.List;

/** What one sink connector has that the others have not: its settings and its store. */
public interface SinkType {
  List<Setting<?>> settings();

  /** Adds what is wrong with settings that are each valid, and needs no target to tell. */
  default void checkSettings(Settings settings, Problems problems) {}

  /** Adds what the target lacks, such as the right to write. The settings are sound. */
  void checkTarget(Settings settings, Problems problems);

  /** It does not connect yet. */
  InspectableStoreFactory stores(Settings settings);
}
