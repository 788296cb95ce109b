package io.rowtide.cli.console.access;

/** Someone who is signed in. */
public record User(String name, Role role) {
  /** A viewer reads, and an editor also acts. */
  public enum Role {
    VIEWER,
    EDITOR
  }
}
