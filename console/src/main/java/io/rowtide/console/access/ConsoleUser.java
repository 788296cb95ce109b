package io.rowtide.console.access;

/** Someone who is signed in. */
public record ConsoleUser(String name, Role role) {
  /** A viewer reads, and an editor also acts. */
  public enum Role {
    VIEWER,
    EDITOR
  }
}
