package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import picocli.CommandLine.Mixin;

/**
 * A command on the connectors that {@code apply}, or a run that is going on, has made of a file.
 */
abstract class ClusterCommand extends FileCommand {
  @Mixin private PipelineOptions pipeline = new PipelineOptions();

  abstract int run(AppliedReplication applied, FileWording wording);

  @Override
  final int run(ReplicationFile file) {
    FilePipeline located = pipeline.locate(terminal(), path, file);
    return run(located.applied(), located.wording());
  }
}
