package io.rowtide.cli.wording;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import org.jspecify.annotations.Nullable;

/** Words for someone who has the {@code rowtide} command at hand. */
public interface CommandWording extends PipelineWording {
  @Override
  default CommandWording about(String topic) {
    return this;
  }

  /** A command line that is ready to paste, for one table or, with none, for all. */
  String command(String name, @Nullable TableId table);

  static String streamsOption(@Nullable TableId table) {
    return table == null ? "" : " --streams " + ShellWord.of(TablePattern.naming(table));
  }
}
