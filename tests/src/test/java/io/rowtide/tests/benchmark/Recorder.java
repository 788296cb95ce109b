package io.rowtide.tests.benchmark;

import io.rowtide.cli.server.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Wraps each phase of a run. */
interface Recorder {
  Recorder NONE =
      new Recorder() {
        @Override
        public <T> T record(String phase, Supplier<T> run) {
          return run.get();
        }
      };

  <T> T record(String phase, Supplier<T> run);

  /** Leaves a Flight Recorder file for each phase beside the worker's log. */
  record Flight(Server worker) implements Recorder {
    @Override
    public <T> T record(String phase, Supplier<T> run) {
      Path file = worker.log().resolveSibling(phase + ".jfr");
      jcmd("JFR.start name=%s settings=profile".formatted(phase));
      T result = run.get();
      jcmd("JFR.stop name=%s filename=\"%s\"".formatted(phase, file));
      System.out.println("  recorded " + file);
      return result;
    }

    private void jcmd(String command) {
      String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
      try {
        Process process =
            new ProcessBuilder(jcmd, Long.toString(worker.process().pid()), command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start();
        if (process.onExit().join().exitValue() != 0) {
          throw new IllegalStateException("jcmd failed: " + command);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
