package io.rowtide.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.RowtideCommand;
import io.rowtide.cli.command.Terminal;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;

/** What a command printed, on either stream, and its exit code. */
public record Outcome(int code, String output) {
  /** Runs it in this JVM, with some input. */
  public static Outcome of(Map<String, String> environment, String input, Object... arguments) {
    return run(environment, input, true, arguments);
  }

  /** The same with no terminal, so that the input comes from another program. */
  static Outcome piped(Map<String, String> environment, String input, Object... arguments) {
    return run(environment, input, false, arguments);
  }

  private static Outcome run(
      Map<String, String> environment, String input, boolean interactive, Object[] arguments) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    int code =
        RowtideCommand.execute(
            new Terminal(
                environment,
                new BufferedReader(new java.io.StringReader(input)),
                writer,
                writer,
                interactive),
            Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    return new Outcome(code, output.toString());
  }

  /** A database's URL with its login, as a variable would hold it. */
  static String urlOf(io.rowtide.tests.fixture.Database database) {
    var login = database.login();
    return login.user() == null
        ? login.url()
        : "%s%suser=%s&password=%s"
            .formatted(
                login.url(), login.url().contains("?") ? "&" : "?", login.user(), login.password());
  }

  public String expect(int wanted) {
    assertThat(code).as(output).isEqualTo(wanted);
    return output;
  }
}
