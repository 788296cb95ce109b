package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import picocli.CommandLine.Mixin;

/** A command on the connectors that {@code apply} has made of a file. */
abstract class ClusterCommand extends FileCommand {
  @Mixin private ConnectOptions connect = new ConnectOptions();

  abstract int run(AppliedReplication applied);

  @Override
  final int run(ReplicationFile file) {
    return run(AppliedReplication.require(file, connect.require(terminal())));
  }
}
