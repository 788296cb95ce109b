package io.rowtide.cli.worker;

import java.time.Instant;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;

/** Names a process in a file. An id can be given out again, but not with the same time of start. */
final class ProcessIdentity {
  private ProcessIdentity() {}

  static String of(ProcessHandle process) {
    return process.pid() + " " + process.info().startInstant().orElse(Instant.EPOCH);
  }

  static Optional<ProcessHandle> find(String identity) {
    return ProcessHandle.of(NumberUtils.toLong(identity.split(" ", 2)[0], Long.MAX_VALUE))
        .filter(
            process -> process.info().startInstant().isPresent() && of(process).equals(identity));
  }
}
