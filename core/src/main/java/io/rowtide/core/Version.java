package io.rowtide.core;

import java.util.Objects;

/** The release that this jar belongs to. */
public final class Version {
  public static final String CURRENT =
      Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unknown");

  private Version() {}
}
