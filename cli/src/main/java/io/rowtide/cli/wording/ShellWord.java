package io.rowtide.cli.wording;

/** Writes a word so that a POSIX shell passes it on unchanged. */
public final class ShellWord {
  private ShellWord() {}

  public static String of(Object word) {
    String text = word.toString();
    return text.matches("[\\w./:@%+=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
