package io.rowtide.cli.wording;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.replication.StreamDefinition;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.fault.RemedyStep.Action;
import io.rowtide.sink.settings.SinkSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Words remedies with the keys of a replication file, and with commands on that file.
 *
 * @param options those that lead a command to the file's cluster, or to the state of its run
 * @param source the one of several that the words are about; else empty
 */
public record FileWording(
    ReplicationFile file, Path path, String options, Stage stage, String source)
    implements CommandWording {
  public FileWording(ReplicationFile file, Path path, String options, Stage stage) {
    this(file, path, options, stage, "");
  }

  /** Where the file is in use, which decides how a change to it takes effect. */
  public enum Stage {
    /** The command that is speaking has refused the file. */
    CHECK(""),
    CLUSTER(", and apply the file"),
    RUN(", and start the run again");

    private final String afterChange;

    Stage(String afterChange) {
      this.afterChange = afterChange;
    }
  }

  /** The same, for what is said of the file before it takes effect. */
  public FileWording checking() {
    return new FileWording(file, path, options, Stage.CHECK);
  }

  @Override
  public FileWording about(String topic) {
    return file.sources().areNamed()
        ? new FileWording(file, path, options, stage, FileSources.nameOf(topic))
        : this;
  }

  @Override
  public String name(TableId table) {
    return source.isEmpty() ? table.toString() : table + " of " + source;
  }

  @Override
  public String order(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case RESNAPSHOT -> "run " + command("resnapshot", table);
      case REWRITE -> "run " + command("rewrite", table);
      case RELEASE -> "run " + command("release", table);
      case EXCLUDE_TABLE -> exclusion(table) + stage.afterChange;
      case SOURCE_SETTING, SINK_SETTING -> change(step, table) + stage.afterChange;
      case SOURCE_SQL, TARGET_SQL, MANUAL ->
          throw new IllegalArgumentException(step.action() + " reads the same to everyone");
    };
  }

  @Override
  public boolean endsInCommand(RemedyStep step) {
    return List.of(Action.RESNAPSHOT, Action.REWRITE, Action.RELEASE).contains(step.action());
  }

  @Override
  public String resume() {
    return "Run " + command("resume", null);
  }

  @Override
  public String command(String name, @Nullable TableId table) {
    // A release needs only the two databases.
    return "rowtide %s %s%s%s"
        .formatted(
            name,
            ShellWord.of(path),
            CommandWording.streamsOption(table) + (source.isEmpty() ? "" : " --sources " + source),
            name.equals("release") ? "" : options);
  }

  private String exclusion(@Nullable TableId table) {
    if (table == null) {
      return "give the table a stream with disabled: true in " + path;
    }
    return ownStream(table)
        .map(stream -> "give the stream %s disabled: true in %s".formatted(stream.name(), path))
        .orElse(
            "add %s: {disabled: true} to the streams of %s"
                .formatted(FileKeys.streamName(table), path));
  }

  private String change(RemedyStep step, @Nullable TableId table) {
    boolean isSink = step.action() == Action.SINK_SETTING;
    if (step.setting().startsWith("connection.")) {
      return "set the %s of the %s in %s to %s"
          .formatted(
              step.setting().substring("connection.".length()),
              isSink ? "target" : "source",
              path,
              step.value());
    }
    Optional<String> streamKey =
        step.setting().equals(SinkSettings.SHARD_VALUE.key())
            ? FileKeys.ofShardValue(step, file)
            : FileKeys.ofStream(step);
    String entry = streamKey.orElseGet(() -> FileKeys.ofConnector(step));
    if (streamKey.isEmpty() && (table == null || !step.isPerTable())) {
      return "put %s at the top level of %s".formatted(entry, path);
    } else if (table == null) {
      return "put %s under defaults in %s".formatted(entry, path);
    }
    // A table that gets a stream of its own loses the keys of its wildcard.
    return ownStream(table)
        .map(stream -> "give the stream %s %s in %s".formatted(stream.name(), entry, path))
        .orElseGet(
            () ->
                "add the stream %s to %s, with %s%s"
                    .formatted(
                        FileKeys.streamName(table),
                        path,
                        file.streamOf(table)
                            .map(wildcard -> "the keys of %s and ".formatted(wildcard.tables()))
                            .orElse(""),
                        entry));
  }

  private Optional<StreamDefinition> ownStream(TableId table) {
    return file.streamOf(table).filter(stream -> !stream.tables().isGlob());
  }
}
