package io.rowtide.cli.pipeline;

/** Gives a config what is needed to reach its database from here, not from a worker. */
public interface Logins {
  /**
   * The config with its secrets in the clear. A mask's may be left as a reference.
   *
   * @throws io.rowtide.cli.Refusal if the database's are not known
   */
  Config resolve(Config config);
}
